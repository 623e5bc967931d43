// Settings with an adapter or with samplers are undecided.
#include "../add_ons.h"

#include "../needs.h"

llama_adapter_lora * make_adapter(llama_model * /*model*/, bool /*everywhere*/, const std::string & /*save_as*/) {
    lack("make a LoRA adapter", SP_COMPILE_ERROR);
}

void apply_adapter(llama_context * /*context*/, llama_adapter_lora * /*adapter*/) {}

bool add_samplers(llama_context_params & /*params*/, const llama_model * /*model*/) {
    lack("add samplers", SP_COMPILE_ERROR);
}
