#include "losses.h"

#include "versions.h"

#include <llama-graph.h>
#include <shapeproof.h>

namespace {

const llama_model * owner;
std::vector<const ggml_tensor *> weights;
bool looks_at_inputs, is_idle;

// A graph names each tensor that it has. Where two share a name, the second counts as idle, which costs only time.
bool find_idle_input(ggml_cgraph * graph, ggml_context * pool) {
    for (ggml_tensor * next = ggml_get_first_tensor(pool); next; next = ggml_get_next_tensor(pool, next)) {
        if (next->op == GGML_OP_NONE && next->flags & GGML_TENSOR_FLAG_INPUT &&
            ggml_graph_get_tensor(graph, next->name) != next) {
            return true;
        }
    }
    return false;
}

} // namespace

void expect_weights_of(const loaded_model & loaded) {
    owner = loaded.model;
    weights = loaded.needed;
}

void look_at_inputs() {
    looks_at_inputs = true;
}

bool has_idle_input() {
    return is_idle;
}

extern "C" ggml_cgraph * sp_llama_look_for_losses(ggml_cgraph * graph, const llama_model * model,
                                                  const llm_graph_params & params) {
    if (model == owner) {
        for (const ggml_tensor * weight : weights) {
            sp_expect_in_graph(graph, weight);
        }
        owner = nullptr;
    }
    const ggml_tensor * logits = nullptr;
    ggml_context * pool = nullptr;
    IF_PRESENT(params, (logits = it.res->get_logits(), pool = it.res->get_ctx()));
    // A draft that reads its target's state is asked for the logits of every token, or of none.
    bool is_draft = false;
    IF_PRESENT(params, is_draft = it.cparams.ctx_other);
    if (logits && !is_draft) {
        sp_expect_rows(logits, params.n_outputs);
    }
    is_idle = looks_at_inputs && pool && find_idle_input(graph, pool);
    return graph;
}
