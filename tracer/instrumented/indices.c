#include "tracer/instrumented/indices.h"

#include <stdlib.h>
#include <string.h>

#include "rules/passes/indices.h"
#include "runtime/ggml/adapter.h"
#include "runtime/harness/host.h"
#include "tracer/abi/api.h"

#pragma weak ggml_graph_n_nodes
#pragma weak ggml_graph_node

enum { MAX_WATCHED = 4096 }; // the oldest gives way

static struct watch {
    const struct ggml_tensor *node, *ids; // NULL once it is gone
    const void * data;                    // of the ids, as last seen
    uint32_t use;
    bool had_owner;    // with data of its own, when it was first seen
    bool was_cleared;  // so each value in it was written
    bool was_computed; // so the allocator may have given its place to a result
} watched[MAX_WATCHED];
static size_t n_watched;

static const struct ggml_tensor * owner_of(const struct ggml_tensor * tensor) {
    return tensor->view_src ? tensor->view_src : tensor;
}

static bool holds(struct ggml_cgraph * graph, const struct ggml_tensor * node) {
    bool found = false;
    for (int i = 0; graph && ggml_graph_node && !found && i < ggml_graph_n_nodes(graph); i++) {
        found = ggml_graph_node(graph, i) == node;
    }
    return found;
}

// `graph` is the one that is about to be computed, if that is known.
static void check(struct watch * watch, bool is_computed, struct ggml_cgraph * graph) {
    static struct sp_neighbourhood storage;
    const struct sp_tensor * node =
        watch->data && watch->ids->data == watch->data ? sp_read_node(watch->node, &storage) : NULL;
    struct sp_indexing indexing = node ? sp_indexing_of(node) : (struct sp_indexing) {0};
    bool is_due = indexing.ids && holds(graph, watch->node), is_stale = watch->was_computed && !is_due;
    watch->was_computed |= is_due;
    if (indexing.ids && !sp_trace_indices_lie_below(indexing.end, indexing.ids, watch->data,
                                                    is_stale || (!is_computed && !watch->was_cleared))) {
        struct sp_violation violation = sp_index_violation(indexing);
        sp_host_report(&violation, node);
        sp_trace_blame_use(watch->use);
        watch->node = NULL;
    }
}

static void check_all(bool is_computed, struct ggml_cgraph * graph) {
    for (size_t i = 0; i < n_watched && i < MAX_WATCHED; i++) {
        if (watched[i].node) {
            check(&watched[i], is_computed, graph);
        }
    }
}

static void check_at_exit(void) {
    check_all(false, NULL);
}

// Before any parameter, which the call would concretize.
__attribute__((constructor(103))) static void start(void) {
    atexit(check_at_exit);
}

void sp_indices_watch(const struct ggml_tensor * node) {
    for (int i = 1; i <= 2; i++) {
        const struct ggml_tensor * ids = node->src[i];
        bool is_leaf_of_integers =
            ids && (ids->type == GGML_TYPE_I32 || ids->type == GGML_TYPE_I64) && owner_of(ids)->op == GGML_OP_NONE;
        const struct sp_op * op = is_leaf_of_integers ? sp_op_find(ggml_op_name(node->op)) : NULL;
        if (op && op->indices.source == i) {
            watched[n_watched++ % MAX_WATCHED] =
                (struct watch) {node, ids, ids->data, sp_trace_latest_use(), owner_of(ids)->data != NULL, false, false};
        }
    }
}

enum sp_data_event sp_data_event_of(const char * function) {
    return strstr(function, "_compute")                                                              ? SP_DATA_COMPUTED
           : strstr(function, "_free") || strstr(function, "_reset") || strstr(function, "_reserve") ? SP_DATA_FREED
           : strstr(function, "_alloc_") || strstr(function, "tensor_alloc")                         ? SP_DATA_ALLOCATED
                                                                             : SP_DATA_UNTOUCHED;
}

static bool lies_in(const void * address, const struct ggml_context * context) {
    return (uint64_t) sp_trace_value((int64_t) address) -
               (uint64_t) sp_trace_value((int64_t) ggml_get_mem_buffer(context)) <
           (uint64_t) sp_trace_value((int64_t) ggml_get_mem_size(context));
}

// Those in a context, or with none, all that have data.
static void forget(const struct ggml_context * context) {
    for (struct watch * next = watched; next < watched + n_watched && next < watched + MAX_WATCHED; next++) {
        if (next->node && (context ? lies_in(next->node, context) || lies_in(next->ids, context) ||
                                         lies_in(owner_of(next->ids), context)
                                   : next->data != NULL)) {
            next->node = NULL;
        }
    }
}

static struct ggml_cgraph * graph_in_call(const char * function) {
    return strstr(function, "graph_compute")
               ? (struct ggml_cgraph *) sp_ggml_arguments[strcmp(function, "ggml_graph_compute") != 0]
               : NULL;
}

// It is not known which data a call frees, so none is read again until it is seen to be allocated.
void sp_indices_before(enum sp_data_event event, const char * function, const void * subject) {
    if (!n_watched || (event != SP_DATA_COMPUTED && event != SP_DATA_FREED)) {
        return;
    }
    bool ends_context = subject && (strcmp(function, "ggml_free") == 0 || strcmp(function, "ggml_reset") == 0);
    // A program may free a buffer of its own before the context that lies in it.
    if (ends_context && !sp_trace_is_readable(ggml_get_mem_buffer(subject))) {
        forget(subject);
    }
    if (sp_trace_classify((const void *) check_all) != SP_CALLEE_IGNORED) {
        check_all(event == SP_DATA_COMPUTED, graph_in_call(function));
    }
    if (event == SP_DATA_FREED) {
        forget(ends_context ? subject : NULL);
    }
}

void sp_indices_end_context(const struct ggml_context * context) {
    if (context) {
        sp_indices_before(SP_DATA_FREED, "ggml_free", context);
    }
}

void sp_indices_after(enum sp_data_event event) {
    for (struct watch * next = watched;
         event == SP_DATA_ALLOCATED && next < watched + n_watched && next < watched + MAX_WATCHED; next++) {
        const struct ggml_tensor * owner = next->node ? owner_of(next->ids) : NULL;
        if (owner && next->ids->data != next->data) {
            next->data = next->ids->data;
            next->was_cleared = !next->had_owner;
            if (next->was_cleared) {
                sp_trace_clear(owner->data,
                               (size_t) sp_trace_value(owner->ne[3]) * (size_t) sp_trace_value((int64_t) owner->nb[3]));
            }
        }
    }
}
