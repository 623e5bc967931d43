// What llama-server adds to a model's graphs: LoRA adapters and backend samplers.
#pragma once

#include <llama.h>

#include <string>
#include <vector>

// For each matrix of the layers, and with `everywhere` for the token embeddings and the output too.
std::vector<llama_adapter_lora *> make_adapters(llama_model * model, size_t count, bool everywhere,
                                                const std::string & save_as);
void apply_adapters(llama_context * context, std::vector<llama_adapter_lora *> adapters);
// One chain for each sequence. False if the tree has no backend samplers.
bool add_samplers(llama_context_params & params, const llama_model * model);
