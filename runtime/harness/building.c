#include "runtime/harness/building.h"

#include "runtime/ggml/graph.h"
#include "runtime/harness/host.h"

#include "runtime/ggml/words.h"
#ifdef SP_TRACED
#include "tracer/abi/api.h"
#include "tracer/instrumented/indices.h"
#endif
#include <shapeproof.h>

static void report(const struct sp_violation * violation, const struct sp_visit * visit, void * context) {
    (void) context;
    sp_host_report(violation, visit->culprit);
}

static struct ggml_tensor * tensor_at(const struct sp_ggml_graph * graph, size_t index) {
    return graph->nodes ? graph->nodes[index] : ggml_graph_node(graph->context, (int) index);
}

// Before the passes, since a report may end the run.
static void read_and_note(struct sp_graph * base, struct sp_visit * visit) {
    struct sp_ggml_graph * graph = (struct sp_ggml_graph *) base;
    sp_ggml_graph_read(graph, tensor_at(graph, visit->index), visit);
    if (visit->node) {
        sp_host_note_node(visit->node->op, visit->node->origin, graph->key);
    }
}

static void note_use(const struct sp_ggml_graph * graph, const struct sp_visit * visit) {
    const struct ggml_tensor * tensor = tensor_at(graph, visit->index);
    if (sp_host_note_use(tensor, graph->key) && visit->node && visit->held & SP_HELD(operands)) {
        int64_t words[SP_MAX_WORDS];
        sp_host_note_words(visit, words, sp_node_words(tensor, words));
    }
    if (!graph->nodes) {
        static const void * latest; // two graphs may be built by turns
        const void * pairs[2 * SP_MAX_PLACES];
        enum sp_graph_position position = !visit->index              ? SP_STARTS
                                          : latest != graph->context ? SP_RESUMES
                                                                     : SP_FOLLOWS;
        latest = graph->context;
        sp_host_note_edges(pairs, sp_node_edges(tensor, pairs), position, tensor->flags & GGML_TENSOR_FLAG_OUTPUT);
#ifdef SP_TRACED
        sp_indices_watch(tensor);
        if (visit->node && sp_trace_wants_graph()) {
            sp_trace_add_to_graph(visit->node, visit->index);
        }
#endif
    }
}

// With no `nodes`, they are those of `cgraph`.
static void check_nodes(struct ggml_cgraph * cgraph, struct ggml_tensor * const * nodes, int first, int end) {
    struct sp_ggml_graph graph;
    sp_ggml_graph_init(&graph, nodes, (size_t) first, (size_t) end);
    graph.graph.read = read_and_note;
    graph.context = cgraph;
    graph.target = sp_host_target();
#ifdef SP_TRACED
    graph.skips_repeats = !sp_trace_wants_graph();
#endif
    for (struct sp_walk walk = {.graph = &graph.graph, .report = report}; sp_walk_next(&walk);) {
        if (walk.visit.undecided) {
            sp_undecided(walk.visit.undecided);
        }
        note_use(&graph, &walk.visit);
    }
}

void sp_check_new_nodes(struct ggml_cgraph * cgraph, int first, struct ggml_tensor * root) {
    if (!sp_host_note_graph(first == 0)) {
        return;
    }
    check_nodes(cgraph, NULL, first, ggml_graph_n_nodes(cgraph));
    if (root && root->op == GGML_OP_NONE) {
        check_nodes(cgraph, &root, 0, 1);
    }
}
