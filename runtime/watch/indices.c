#include "runtime/watch/indices.h"

#include "rules/passes/indices.h"
#include "runtime/ggml/adapter.h"
#include "runtime/watch/report.h"
#include "runtime/watch/session.h"

#include <stdlib.h>

// A scheduler's own copies are leaves too, and get their values later.
static bool has_values(const struct sp_computation * computation, const struct ggml_tensor * ids) {
    const struct ggml_tensor * owner = ids->view_src ? ids->view_src : ids;
    bool is_input = (owner->flags & (GGML_TENSOR_FLAG_INPUT | GGML_TENSOR_FLAG_OUTPUT)) == GGML_TENSOR_FLAG_INPUT;
    return owner->op == GGML_OP_NONE && ids->data && (is_input || !computation->sched) &&
           (!owner->buffer || ggml_backend_buffer_is_host(owner->buffer));
}

static bool is_written_earlier(struct ggml_tensor * const * nodes, int index, const struct sp_tensor * ids) {
    const void * owner = (ids->parent ? ids->parent : ids)->origin;
    while (index-- > 0) {
        if (nodes[index]->view_src == owner && sp_op_computes(ggml_op_name(nodes[index]->op))) {
            return true;
        }
    }
    return false;
}

static void check(const struct sp_computation * computation, int index, const struct ggml_tensor * ids) {
    struct ggml_tensor ** nodes = ggml_graph_nodes(computation->graph);
    struct sp_neighbourhood storage;
    struct sp_indexing indexing = sp_indexing_of(sp_read_node(nodes[index], &storage));
    if (!indexing.ids || indexing.ids->origin != ids || sp_indices_are_in_range(indexing, ids->data) ||
        is_written_earlier(nodes, index, indexing.ids)) {
        return;
    }
    struct sp_violation violation = sp_index_violation(indexing);
    if (sp_report(&violation, &(struct sp_site) {nodes[index], "on any backend", computation->caller}) &&
        !sp_session()->keep_going) {
        abort();
    }
}

void sp_watch_indices(const struct sp_computation * computation) {
    struct ggml_tensor ** nodes = ggml_graph_nodes(computation->graph);
    int count = ggml_graph_n_nodes(computation->graph), selects = 0;
    for (int i = 0; i < count && !selects; i++) { // an older ggml computes every node, and has no such flag
        selects = nodes[i]->flags & GGML_TENSOR_FLAG_COMPUTE;
    }
    for (int i = 0; i < count; i++) {
        for (int j = 1; j <= 2; j++) {
            const struct ggml_tensor * ids = nodes[i]->src[j];
            if (ids && (ids->type == GGML_TYPE_I32 || ids->type == GGML_TYPE_I64) &&
                (nodes[i]->flags & selects) == selects && has_values(computation, ids)) {
                check(computation, i, ids);
            }
        }
    }
}
