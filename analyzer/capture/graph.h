// A captured graph, read back into the rules' own structs.
#pragma once

#include "base/text.h"
#include "rules/tensor.h"

enum { SP_MAX_CAPTURE_BYTES = 1 << 30 };

// Each tensor's `origin` is its struct sp_captured_tensor.
struct sp_captured_tensor {
    struct sp_tensor tensor;
    int32_t op_params[SP_OP_PARAMS];
    const char * made_at; // may be NULL
};

struct sp_captured_node {
    const struct sp_tensor * tensor;
    const char * backend;
    int cuda_arch; // 0 on any other backend
};

struct sp_captured_graph {
    const char * ggml_version; // may be NULL
    int asked_cuda_arch;       // where the run asked what CUDA would do, else 0
    struct SP_LIST(struct sp_captured_node) nodes;
};

struct sp_captured_graphs SP_LIST(struct sp_captured_graph);

// At least one graph.
bool sp_capture_read(const char * path, struct sp_captured_graphs * graphs, struct sp_error * error);
