// One graph: its plan, and what became of each node.
#pragma once

#include "runtime/exec/compare.h"
#include "runtime/exec/gpu.h"
#include "runtime/exec/plan/ruling.h"

#include <shapeproof_exec.h>

enum sp_fate {
    SP_FATE_NOT_REACHED,
    SP_FATE_NOTHING_TO_DO,
    SP_FATE_STOPPED, // by a rule, before any launch
    SP_FATE_PLANNED,
    SP_FATE_MATCHED,
    SP_FATE_NOT_COMPARED,
    SP_FATE_WRONG,
    SP_FATE_ON_CPU,
    SP_FATE_NOT_RUN,
};

struct sp_node_outcome {
    enum sp_fate fate;
    struct sp_ruling ruling;
    const char * newer_rule; // that only a later ggml than the graph's would break; may be NULL
    const char * reason;     // why it is wrong, not run or not compared; may be NULL
    struct sp_comparison comparison;
};

// On ggml's CUDA backend.
enum sp_ending {
    SP_ENDING_NOT_RUN,
    SP_ENDING_DECLINED,
    SP_ENDING_ABORTED, // an assertion, or an error from a launch or from cuBLAS
    SP_ENDING_FAULTED,
    SP_ENDING_WRONG,
    SP_ENDING_RAN, // with nothing to compare it with
    SP_ENDING_FINE,
};

struct sp_trial {
    enum sp_ending ending;
    bool is_over, kills_cpu;
    double error;
    char said[256];
};

struct sp_execution {
    size_t number; // in its file, from 1
    int cuda_arch;
    struct sp_target project;   // for its rules
    struct sp_ruling * rulings; // of the nodes
    struct sp_plan plan;
    struct sp_node_outcome * outcomes;
    struct sp_trial * trials; // may be NULL
    double seconds;           // of a replay; 0 if it was not timed
};

// It must be freed either way.
bool sp_execution_plan(const struct sp_captured_graph * graph, const struct sp_exec_options * options,
                       struct sp_execution * execution, struct sp_error * error);
void sp_execution_free(struct sp_execution * execution);

// Node by node, each compared with the CPU. With no GPU, it only checks. The plan stays loaded.
bool sp_execution_run(struct sp_execution * execution, const struct sp_exec_options * options, struct sp_gpu * gpu,
                      struct sp_error * error);
// Queues the whole of a loaded plan, with the rules asserted but nothing compared. False if a node cannot run on the
// GPU.
bool sp_execution_launch_all(const struct sp_execution * execution, struct sp_gpu * gpu);
void sp_execution_count(const struct sp_execution * execution, struct sp_exec_result * result);
// Whether ggml's CUDA backend failed where no rule is broken.
bool sp_execution_surprises(const struct sp_execution * execution, size_t step);
