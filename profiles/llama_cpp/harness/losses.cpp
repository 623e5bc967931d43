#include "losses.h"

#include "versions.h"

#include <llama-graph.h>
#include <shapeproof.h>

namespace {

const llama_model * owner;
std::vector<const ggml_tensor *> weights;

} // namespace

void expect_weights_of(const loaded_model & loaded) {
    owner = loaded.model;
    weights = loaded.needed;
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
    IF_PRESENT(params, logits = it.res->get_logits());
    // A draft that reads its target's state is asked for the logits of every token, or of none.
    bool is_draft = false;
    IF_PRESENT(params, is_draft = it.cparams.ctx_other);
    if (logits && !is_draft) {
        sp_expect_rows(logits, params.n_outputs);
    }

    return graph;
}
