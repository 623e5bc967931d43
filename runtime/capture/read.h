// A captured graph, read back into the rules' own structs.
#pragma once

#include "base/text.h"
#include "rules/tensor.h"

struct json_t;

enum { SP_MAX_CAPTURE_BYTES = 1 << 30 };

// Each tensor's `origin` is its struct sp_captured_tensor.
struct sp_captured_tensor {
    struct sp_tensor tensor;
    int32_t op_params[SP_OP_PARAMS];
    const char * made_at; // may be NULL
    bool is_output;
};

struct sp_captured_node {
    const struct sp_tensor * tensor;
    const char * backend;
    int cuda_arch; // 0 on any other backend
};

struct sp_captured_graph {
    const char * ggml_version; // may be NULL
    const char * changes;      // names from rules/history.c; NULL if the version decides
    const char * point;        // of a harness; may be NULL
    int asked_cuda_arch;       // where the run asked what CUDA would do, else 0
    struct SP_LIST(struct sp_captured_node) nodes;
    struct sp_captured_tensor * tensors;
    size_t n_tensors;
    struct json_t * object; // that holds the texts
};

struct sp_captured_graphs SP_LIST(struct sp_captured_graph);

// At least one graph.
bool sp_capture_read(const char * path, struct sp_captured_graphs * graphs, struct sp_error * error);
// Takes the object over. Returns what is wrong with it, or NULL.
const char * sp_capture_parse(struct json_t * object, struct sp_captured_graph * graph);
void sp_capture_free(struct sp_captured_graph * graph);

static inline size_t sp_captured_index(const struct sp_captured_graph * graph, const struct sp_tensor * tensor) {
    return (size_t) ((const struct sp_captured_tensor *) tensor->origin - graph->tensors);
}
