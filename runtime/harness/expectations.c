// What only the harness knows that a graph should have.
#include "runtime/harness/expectations.h"

#include <shapeproof.h>

#include "runtime/ggml/adapter.h"
#include "runtime/harness/host.h"

void sp_report_unmet_pair(enum sp_rule rule, const char * message, const char * role, const struct ggml_tensor * tensor,
                          const char * other_role, const struct ggml_tensor * other) {
    struct sp_neighbourhood storage[2];
    const struct sp_tensor * shown = sp_read_node(tensor, &storage[0]);
    struct sp_violation violation = {
        .rule = rule,
        .message = message,
        .roles = {{role, shown}, {other_role, other ? sp_read_node(other, &storage[1]) : NULL}}};
    if (sp_host_note_graph(false)) {
        sp_host_report(&violation, shown);
    }
}

void sp_report_unmet(enum sp_rule rule, const char * message, const char * role, const struct ggml_tensor * tensor) {
    sp_report_unmet_pair(rule, message, role, tensor, NULL, NULL);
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
    sp_report_unmet(SP_RULE_UNUSED_WEIGHT, "a weight was loaded, and no node of the graph reads it", "weight", weight);
}

void sp_expect_rows(const struct ggml_tensor * result, int64_t n_rows) {
    if (result->ne[1] * result->ne[2] * result->ne[3] != n_rows) {
        sp_report_unmet(SP_RULE_OUTPUT_ROWS, "the result has another number of rows than will be read from it",
                        "result", result);
    }
}
