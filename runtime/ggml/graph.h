// Nodes in a program's own memory, as a graph for the checker.
#pragma once

#include "rules/graph.h"
#include "runtime/ggml/adapter.h"

struct sp_ggml_graph {
    struct sp_graph graph;
    struct ggml_tensor * const * nodes;
    const struct sp_target * target;
    // Chooses the target node by node instead; may be NULL.
    const struct sp_target * (*place)(struct ggml_tensor * node, void * context);
    void * context;
    bool skips_repeats; // of any node that passed in this process: layers repeat each other, and graphs those before
                        // them
    bool is_allocated;  // so its buffers say where its tensors lie
    uint64_t digest;    // of the nodes so far, if it skips repeats
    uint64_t key;       // of the last, with its target
    struct sp_neighbourhood storage;
};

// The caller then sets a target, or a function that places.
void sp_ggml_graph_init(struct sp_ggml_graph * graph, struct ggml_tensor * const * nodes, size_t first, size_t end);
// For a caller that finds the nodes itself.
void sp_ggml_graph_read(struct sp_ggml_graph * graph, struct ggml_tensor * tensor, struct sp_visit * visit);
// What a walk would leave in `digest`.
uint64_t sp_ggml_graph_digest(struct ggml_tensor * const * nodes, size_t count);
// The same for `key`.
uint64_t sp_ggml_node_key(const struct ggml_tensor * node, const struct sp_target * target);
