// Settings with an adapter or with samplers are undecided.
#include "../add_ons.h"

#include "../needs.h"

std::vector<llama_adapter_lora *> make_adapters(llama_model * /*model*/, size_t /*count*/, bool /*everywhere*/,
                                                const std::string & /*save_as*/) {
    lack("make a LoRA adapter", SP_COMPILE_ERROR);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one needs its own copy
void apply_adapters(llama_context * /*context*/, std::vector<llama_adapter_lora *> /*adapters*/) {}

bool add_samplers(llama_context_params & /*params*/, const llama_model * /*model*/) {
    lack("add samplers", SP_COMPILE_ERROR);
}
