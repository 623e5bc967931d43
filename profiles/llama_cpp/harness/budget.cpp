#include "budget.h"

#include "needs.h"
#include "versions.h"

#include <llama-context.h>
#include <shapeproof.h>

#include <algorithm>

namespace {

uint32_t wanted_room;
uint32_t room; // 0 where the real budget is used
uint32_t budget;

} // namespace

void set_fixed_room(uint32_t n_nodes) {
    wanted_room = n_nodes;
}

extern "C" uint32_t sp_llama_size_graph(uint32_t real, const llama_context * context) {
    static bool is_probing;
    if (is_probing || !sp_is_proving()) {
        return real;
    }
    uint32_t least = 0, most = 0;
    is_probing = true;
    IF_PRESENT(*context, (least = it.graph_max_nodes(1), most = it.graph_max_nodes(1 << 20)));
    is_probing = false;
    budget = real;
    room = most >= least + (1 << 20) ? std::max(least, wanted_room) : 0;
    if (room) {
        need_cut("sp_llama_check_budget", "llama_model::build_graph");
    }
    return room ? room : real;
}

extern "C" ggml_cgraph * sp_llama_check_budget(ggml_cgraph * graph, const void * /*model*/,
                                               const llm_graph_params & params) {
    const ggml_context * pool = nullptr;
    IF_PRESENT(params, pool = it.res->get_ctx());
    if (!room) {
        return graph;
    }
    if (!pool) {
        lack("measure a graph", "there is no llm_graph_result::get_ctx");
    }
    const size_t overhead = ggml_graph_overhead_custom(room, false);
    const size_t per_node = (ggml_get_mem_size(pool) - overhead) / room;
    const size_t needed = std::max((ggml_used_mem(pool) - overhead + per_node - 1) / per_node,
                                   static_cast<size_t>(ggml_graph_n_nodes(graph)));
    GGML_ASSERT(needed <= budget && "the graph has more tensors than graph_max_nodes allows");
    return graph;
}
