#include "reuse.h"

#include "versions.h"

#include <llama-graph.h>
#include <llama-model.h>
#include <shapeproof.h>

#include <map>

namespace {

std::map<const llm_graph_result *, const llama_model *> builders; // a draft has graphs of its own

} // namespace

extern "C" void sp_llama_note_builder(const llama_model * model, const llm_graph_params & params) {
    builders[params.res] = model;
}

bool compare_with_rebuilt(const llm_graph_params & params) {
    static llm_graph_result * spare;
    if (!spare || spare->get_max_nodes() != params.res->get_max_nodes()) {
        spare = new llm_graph_result(params.res->get_max_nodes());
    }
    spare->reset();
    llm_graph_params again = params;
    again.res = spare;
    sp_expect_same_graph(params.res->get_gf(), builders.at(params.res)->build_graph(again));
    // A sampler keeps the inputs of the last graph that was built.
    bool samples = false;
    IF_PRESENT(params, samples = !it.samplers.empty());
    return !samples;
}
