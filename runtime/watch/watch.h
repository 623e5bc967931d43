// Checks a graph that is about to be computed.
#pragma once

#include <ggml-backend.h>

// Who computes it: a scheduler that has split it, else one backend, else the CPU.
struct sp_computation {
    struct ggml_cgraph * graph;
    ggml_backend_sched_t sched;
    ggml_backend_t backend;
    const void * caller;
};

// Call before a scheduler splits a graph, which replaces some sources by copies. Asks what another backend would do
// with the graph, if the user wants to know.
void sp_watch_before_split(const struct sp_computation * computation);
// Each of these aborts on a violation, unless the user wants to keep going.
bool sp_watch(const struct sp_computation * computation);

static inline ggml_backend_t sp_backend_of(const struct sp_computation * computation, struct ggml_tensor * node) {
    return computation->sched ? ggml_backend_sched_get_tensor_backend(computation->sched, node) : computation->backend;
}
