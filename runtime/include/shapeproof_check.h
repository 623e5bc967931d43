// For a program that links ggml statically, where `shapeproof run` cannot stand in front of it.
#pragma once

#include <ggml-backend.h>

#ifdef __cplusplus
extern "C" {
#endif

// Call it before computing a graph. `sched` is the scheduler that has allocated the graph, or NULL for the CPU.
// A broken rule is reported and aborts; with SHAPEPROOF_KEEP_GOING=1 the result is false instead.
bool sp_check_graph(struct ggml_cgraph * graph, ggml_backend_sched_t sched);

#ifdef __cplusplus
}
#endif
