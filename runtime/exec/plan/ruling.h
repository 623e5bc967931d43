// What the rule book says of a node that is about to run.
#pragma once

#include "runtime/capture/read.h"

struct sp_ruling {
    bool is_valid;   // so a broken rule is only a limit of ggml's own kernels
    bool is_broken;  // an invalid node has no violation of its own if an operand is at fault
    bool falls_back; // ggml's CUDA backend would leave it to the CPU
    struct sp_violation violation;
};

// One for each node. The caller frees them.
struct sp_ruling * sp_rulings_make(const struct sp_captured_graph * captured, const struct sp_target_options * options,
                                   const struct sp_target * project);
