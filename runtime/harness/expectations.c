// What only the harness knows that a graph should have.
#include <shapeproof.h>

#include "runtime/ggml/adapter.h"
#include "runtime/harness/host.h"

static void report(enum sp_rule rule, const char * message, const char * role, const struct ggml_tensor * tensor) {
    struct sp_neighbourhood storage;
    const struct sp_tensor * shown = sp_read_node(tensor, &storage);
    if (sp_host_note_graph(false)) {
        sp_host_report(&(struct sp_violation) {.rule = rule, .message = message, .roles = {{role, shown}}}, shown);
    }
}

// Weights tend to be asked for in the order of their use, so each search starts where the last one ended.
void sp_expect_in_graph(struct ggml_cgraph * graph, const struct ggml_tensor * weight) {
    static int start;
    for (int i = 0, count = ggml_graph_n_nodes(graph); i < count; i++) {
        const struct ggml_tensor * node = ggml_graph_node(graph, (start + i) % count);
        for (int j = 0; j < GGML_MAX_SRC; j++) {
            if (node->src[j] && (node->src[j] == weight || node->src[j]->view_src == weight)) {
                start = (start + i) % count;
                return;
            }
        }
    }
    report(SP_RULE_UNUSED_WEIGHT, "a weight was loaded, and no node of the graph reads it", "weight", weight);
}

void sp_expect_rows(const struct ggml_tensor * result, int64_t n_rows) {
    if (result->ne[1] * result->ne[2] * result->ne[3] != n_rows) {
        report(SP_RULE_OUTPUT_ROWS, "the result has another number of rows than will be read from it", "result",
               result);
    }
}
