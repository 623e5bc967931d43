// Checks nodes as they enter a graph.
#pragma once

#include <ggml.h>

// Checks the nodes from number `first` on, with their leaves, and `root` if it is itself a leaf. `root` may be NULL.
void sp_graph_check(struct ggml_cgraph * graph, int first, const struct ggml_tensor * root);
