// Checks nodes as they enter a graph.
#pragma once

#include <ggml.h>

// Checks the nodes from number `first` on, with their leaves, and `root` if it is itself a leaf. `root` may be NULL.
void sp_graph_check(struct ggml_cgraph * graph, int first, const struct ggml_tensor * root);

// Only in a traced program: the node's key, and where that is kept once such a node has passed. NULL if it has none.
__attribute__((weak)) uint64_t * sp_repeat_slot(const struct ggml_tensor * node, uint64_t * found);
