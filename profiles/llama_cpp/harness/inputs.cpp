#include "inputs.h"

#include "../../shared/cpu.h"
#include "needs.h"
#include "versions.h"

#include <llama-graph.h>
#include <shapeproof.h>

#include <cstdlib>
#include <map>

namespace {

decltype(llm_graph_result::inputs) set_aside; // of a micro-batch that is too large
bool is_parting, is_watching;
ggml_cgraph * allocated;               // last
ggml_cgraph * poisoned;                // and not computed yet
std::map<ggml_tensor *, void *> homes; // of the inputs; a new graph takes the places of the last one's tensors

// The allocator puts all inputs side by side, where an overrun does not show.
void move_apart(ggml_tensor * tensor) {
    ggml_tensor * owner = tensor->view_src ? tensor->view_src : tensor;
    if (owner->op != GGML_OP_NONE || !(owner->flags & GGML_TENSOR_FLAG_INPUT) || !owner->data) {
        return;
    }
    void *& home = homes[owner];
    if (owner->data != home) {
        std::free(home);
        owner->data = home = std::malloc(ggml_nbytes(owner));
    }
    tensor->data = static_cast<char *>(home) + tensor->view_offs;
}

} // namespace

void part_inputs() {
    is_parting = true;
}

void watch_inputs() {
    part_inputs();
    need_cut("sp_llama_begin_inputs", "llm_graph_result::set_inputs");
    need_cut("sp_llama_end_inputs", "llama_context::graph_compute");
    is_watching = true;
    sp_guard_allocations();
}

extern "C" void sp_llama_note_allocation(const void * /*scheduler*/, ggml_cgraph * graph) {
    allocated = graph;
}

extern "C" void sp_llama_begin_inputs(llm_graph_result * result, const llama_ubatch * ubatch) {
    if (!is_parting) {
        return;
    }
    if (ubatch && ubatch->n_tokens > most_watched_tokens && sp_is_proving()) {
        result->inputs.swap(set_aside);
        return;
    }
    ggml_cgraph * graph = allocated; // in a tree that reuses no graph
    IF_PRESENT(*result, graph = it.get_gf());
    visit_tensors(graph, move_apart);
    if (is_watching) {
        poisoned = graph;
        sp_poison_inputs(graph);
    }
}

extern "C" void sp_llama_restore_inputs(llm_graph_result * result) {
    if (!set_aside.empty()) {
        result->inputs.swap(set_aside);
    }
}

extern "C" void sp_llama_end_inputs(const void * /*context*/, ggml_cgraph * graph) {
    if (graph == poisoned) {
        sp_expect_inputs_written(graph);
    }
    poisoned = nullptr;
}
