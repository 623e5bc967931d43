// Stands in front of each function of ggml that computes a graph. Only the outermost call is checked.
#include "runtime/preload/forward.h"
#include "runtime/watch/indices.h"

#include <ggml-cpu.h>

SP_PER_THREAD int depth;

static void leave(const int * outer) {
    depth = *outer;
}

static void watch_with_inputs(const struct sp_computation * computation) {
    if (sp_watch(computation)) { // else the ids may not even lie inside their tensor
        sp_watch_indices(computation);
    }
}

// The cleanup also runs if a backend throws.
#define ENTER() __attribute__((cleanup(leave))) const int outer = depth++
#define REAL(name) ((__typeof__(&(name))) SP_REAL(name))

// NOLINTBEGIN(bugprone-macro-parentheses): `arguments` has its own
#define HOOK(result, name, watch, computed_by, parameters, arguments)                                                  \
    SP_EXPORT result name parameters {                                                                                 \
        ENTER();                                                                                                       \
        if (!outer) {                                                                                                  \
            watch(&(struct sp_computation) {                                                                           \
                .graph = cgraph, .backend = (computed_by), .caller = __builtin_return_address(0)});                    \
        }                                                                                                              \
        return REAL(name) arguments;                                                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
HOOK(enum ggml_status, ggml_backend_graph_compute, watch_with_inputs, backend, (ggml_backend_t backend, struct ggml_cgraph * cgraph), (backend, cgraph))
HOOK(enum ggml_status, ggml_backend_graph_compute_async, watch_with_inputs, backend, (ggml_backend_t backend, struct ggml_cgraph * cgraph), (backend, cgraph))
HOOK(ggml_backend_graph_plan_t, ggml_backend_graph_plan_create, sp_watch, backend, (ggml_backend_t backend, struct ggml_cgraph * cgraph), (backend, cgraph))
HOOK(enum ggml_status, ggml_graph_compute, watch_with_inputs, NULL, (struct ggml_cgraph * cgraph, struct ggml_cplan * cplan), (cgraph, cplan))
HOOK(enum ggml_status, ggml_graph_compute_with_ctx, watch_with_inputs, NULL, (struct ggml_context * ctx, struct ggml_cgraph * cgraph, int n_threads), (ctx, cgraph, n_threads))
// clang-format on

SP_EXPORT bool ggml_backend_sched_alloc_graph(ggml_backend_sched_t sched, struct ggml_cgraph * graph) {
    sp_watch_before_split(&(struct sp_computation) {.graph = graph, .caller = __builtin_return_address(0)});
    return REAL(ggml_backend_sched_alloc_graph)(sched, graph);
}

static bool is_split(ggml_backend_sched_t sched, struct ggml_cgraph * graph) {
    struct ggml_tensor ** nodes = ggml_graph_nodes(graph);
    int count = ggml_graph_n_nodes(graph);
    // A program may place some nodes itself, but hardly all of these.
    for (int i = 0; i < count; i += 1 + count / 16) {
        if (!ggml_backend_sched_get_tensor_backend(sched, nodes[i])) {
            return false;
        }
    }
    return true;
}

// ggml would split a new graph inside the call, through one that may be inlined. So this takes the same steps first.
static bool watch_scheduled(ggml_backend_sched_t sched, struct ggml_cgraph * graph, const void * caller) {
    struct sp_computation computation = {.graph = graph, .sched = sched, .caller = caller};
    if (!is_split(sched, graph)) {
        ggml_backend_sched_reset(sched);
        sp_watch_before_split(&computation);
        bool allocated = REAL(ggml_backend_sched_alloc_graph)(sched, graph);
        if (!allocated) {
            return false;
        }
    }
    watch_with_inputs(&computation);
    return true;
}

#define SCHEDULER_HOOK(name)                                                                                           \
    SP_EXPORT enum ggml_status name(ggml_backend_sched_t sched, struct ggml_cgraph * graph) {                          \
        ENTER();                                                                                                       \
        return outer || watch_scheduled(sched, graph, __builtin_return_address(0)) ? REAL(name)(sched, graph)          \
                                                                                   : GGML_STATUS_ALLOC_FAILED;         \
    }

SCHEDULER_HOOK(ggml_backend_sched_graph_compute)
SCHEDULER_HOOK(ggml_backend_sched_graph_compute_async)
