// A captured graph, read back into the rules' own structs.
#pragma once

#include "base/text.h"
#include "rules/graph.h"
#include "runtime/settings/target.h"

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
    int devices[SP_N_BACKENDS]; // on which it ran, or that the run asked about
};

struct sp_captured_graph {
    const char * ggml_version; // may be NULL
    const char * changes;      // names from rules/history.c; NULL if the version decides
    const char * point;        // of a harness; may be NULL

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

// A captured graph for the checker.
struct sp_stored_graph {
    struct sp_graph graph;
    const struct sp_captured_graph * captured;
    struct sp_target_options options; // where they name no backend, each node has the one that it ran on
    struct sp_target target;          // of the node in hand
};

// `project` gives the project's rules.
struct sp_stored_graph sp_stored_graph(const struct sp_captured_graph * captured,
                                       const struct sp_target_options * options, const struct sp_target * project);
