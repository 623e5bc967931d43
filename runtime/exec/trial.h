// Runs a graph's nodes one by one on ggml's CUDA backend, in a process that may die of it.
#pragma once

#include "runtime/exec/execution.h"

#include <ggml-backend.h>

// Takes over ggml's log and its abort handler. Returns NULL on failure.
ggml_backend_t sp_trials_start(struct sp_error * error);
// Each trial says at all times what a sudden death would mean. Those that are over are not run again.
bool sp_trials_run(ggml_backend_t cuda, const struct sp_execution * execution, uint64_t seed, int n_threads,
                   struct sp_error * error);
