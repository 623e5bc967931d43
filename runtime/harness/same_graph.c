// Compares a graph that is used again with the one that would be built.
#include <shapeproof.h>

#include "runtime/harness/expectations.h"

#include <string.h>

// NULL if there is none.
static const char * difference(const struct ggml_tensor * a, const struct ggml_tensor * b) {
    if (a->op != b->op || a->type != b->type || (a->flags ^ b->flags)) {
        return "the reused graph has another operation than a new one would";
    }
    for (int i = 0; i < GGML_MAX_DIMS; i++) {
        if (a->ne[i] != b->ne[i] || a->nb[i] != b->nb[i]) {
            return "the reused graph has another extent or stride than a new one would";
        }
    }
    if (a->view_offs != b->view_offs) {
        return "the reused graph has a view at another offset than a new one would";
    }
    // A view's only parameter is its offset.
    for (size_t i = 0; a->op != GGML_OP_VIEW && i < GGML_MAX_OP_PARAMS / sizeof *a->op_params; i++) {
        if (a->op_params[i] != b->op_params[i]) {
            return "the reused graph has another parameter than a new one would";
        }
    }
    return NULL;
}

static bool expect_same(const char * problem, const struct ggml_tensor * reused, const struct ggml_tensor * rebuilt) {
    if (problem) {
        sp_report_unmet_pair(SP_RULE_STALE_GRAPH, problem, "rebuilt", rebuilt, "reused", reused);
    }
    return !problem;
}

// A source is a leaf, or one of the nodes before `index`, and most often the last.
static bool is_same_source(struct ggml_cgraph * reused, struct ggml_cgraph * rebuilt, int index, int slot) {
    const struct ggml_tensor *a = ggml_graph_node(reused, index)->src[slot],
                             *b = ggml_graph_node(rebuilt, index)->src[slot];
    if (a == b || !a || !b) {
        return a == b;
    }
    for (int i = a->op == GGML_OP_NONE ? 0 : index; i-- > 0;) {
        if (ggml_graph_node(reused, i) == a) {
            return ggml_graph_node(rebuilt, i) == b;
        }
    }
    return strcmp(a->name, b->name) == 0;
}

// All that follows the first difference tends to differ too.
void sp_expect_same_graph(struct ggml_cgraph * reused, struct ggml_cgraph * rebuilt) {
    int n_reused = ggml_graph_n_nodes(reused), n_rebuilt = ggml_graph_n_nodes(rebuilt);
    for (int i = 0; i < n_reused && i < n_rebuilt; i++) {
        const struct ggml_tensor *a = ggml_graph_node(reused, i), *b = ggml_graph_node(rebuilt, i);
        for (int j = 0; j < GGML_MAX_SRC; j++) {
            if (!is_same_source(reused, rebuilt, i, j)) {
                expect_same("a node of the reused graph reads another tensor than a new one would", a, b);
                return;
            }
            if (a->src[j] != b->src[j] && a->src[j]->op == GGML_OP_NONE &&
                !expect_same(difference(a->src[j], b->src[j]), a->src[j], b->src[j])) {
                return;
            }
        }
        if (!expect_same(difference(a, b), a, b)) {
            return;
        }
    }
    if (n_reused != n_rebuilt) {
        sp_report_unmet(SP_RULE_STALE_GRAPH, "the reused graph has another number of nodes than a new one would",
                        "extra",
                        n_reused < n_rebuilt ? ggml_graph_node(rebuilt, n_reused) : ggml_graph_node(reused, n_rebuilt));
    }
}
