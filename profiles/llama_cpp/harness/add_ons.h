// What llama-server adds to a model's graphs: LoRA adapters and backend samplers.
#pragma once

#include <llama.h>

#include <string>

// For each matrix of the layers, and with `everywhere` for the token embeddings and the output too.
llama_adapter_lora * make_adapter(llama_model * model, bool everywhere, const std::string & save_as);
void apply_adapter(llama_context * context, llama_adapter_lora * adapter);
// One chain for each sequence. False if the tree has no backend samplers.
bool add_samplers(llama_context_params & params, const llama_model * model);
