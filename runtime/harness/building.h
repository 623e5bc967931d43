// Checks a harness's nodes as they enter a graph.
#pragma once

#include <ggml.h>

// The nodes from number `first` on, and `root` if it is a leaf. `root` may be NULL.
void sp_check_new_nodes(struct ggml_cgraph * cgraph, int first, struct ggml_tensor * root);
