// Nothing that a builder loses is looked for.
#include "../losses.h"

void expect_weights_of(const loaded_model & /*loaded*/) {}

extern "C" void * sp_llama_look_for_losses(void * graph) {
    return graph;
}
