// What llama-server adds to a model's graphs: LoRA adapters and backend samplers.
#pragma once

#include <llama.h>

// For each of the model's matrices.
llama_adapter_lora * make_adapter(llama_model * model);
void apply_adapter(llama_context * context, llama_adapter_lora * adapter);
// One chain for each sequence. False if the tree has no backend samplers.
bool add_samplers(llama_context_params & params, const llama_model * model);
