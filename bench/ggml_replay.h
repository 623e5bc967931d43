// A whole captured graph on ggml's CUDA backend, through its scheduler as llama.cpp runs it.
#pragma once

#include "runtime/exec/plan/plan.h"

#include <ggml-backend.h>

struct ggml_replay {
    ggml_backend_sched_t scheduler;
    struct ggml_cgraph * graph;
    struct ggml_tensor * last;
};

// The inputs are those that the executor gets for seed 0.
bool ggml_replay_make(const struct sp_plan * plan, struct ggml_replay * replay, struct sp_error * error);
