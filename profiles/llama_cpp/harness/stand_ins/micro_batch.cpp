// Only creating a context is checked.
#include "../micro_batch.h"

#include "../needs.h"

treatment store_without_graph(llama_context * /*context*/, const token_batch & /*batch*/) {
    lack("follow a micro-batch", SP_COMPILE_ERROR);
}

bool tree_reuses_graphs() {
    return true;
}

void decode_until(reach /*until*/, llama_context * /*context*/, const token_batch & /*batch*/,
                  const stretched_sizes * /*sizes*/, uint32_t /*n_encoded*/) {
    lack("follow a micro-batch", SP_COMPILE_ERROR);
}

extern "C" void sp_llama_begin_micro_batch() {}

extern "C" void sp_llama_begin_counting_cells() {}

extern "C" uint32_t sp_llama_end_counting_cells(uint32_t real) {
    return real;
}

extern "C" uint32_t sp_llama_count_cells(uint32_t real) {
    return real;
}

extern "C" llama_pos sp_llama_find_last_position(llama_pos real) {
    return real;
}

extern "C" void sp_llama_begin_graph() {}

extern "C" void * sp_llama_end_graph(void * graph) {
    return graph;
}

extern "C" bool sp_llama_answer_reuse(bool can_reuse) {
    if (can_reuse) {
        lack("follow a micro-batch", SP_COMPILE_ERROR);
    }
    return false;
}

extern "C" void sp_llama_end_allocation() {}
