// Graphs are built in the tree's own budget, which may take more runs.
#include "../budget.h"

void set_fixed_room(uint32_t /*n_nodes*/) {}

extern "C" uint32_t sp_llama_size_graph(uint32_t real) {
    return real;
}

extern "C" void * sp_llama_check_budget(void * graph) {
    return graph;
}
