// The ggml that this program has loaded, which need not be the version that made the graph.
#pragma once

#include "base/text.h"
#include "rules/tensor.h"

#include <ggml-backend.h>

// Call before the others. It starts no thread, so the process can still fork.
bool sp_ggml_open(struct sp_error * error);
// Starts the backend on first use.
ggml_backend_t sp_ggml_cpu(int n_threads);
// From the folder of ggml's base library, or NULL.
ggml_backend_t sp_ggml_cuda(struct sp_error * error);

// Each is -1 if this ggml has nothing of that name and size.
int sp_ggml_type(struct sp_type type);
int sp_ggml_op(const char * op);
bool sp_ggml_knows(const struct sp_tensor * node);
// As a leaf with the same layout. Its type must be known.
struct ggml_tensor sp_ggml_leaf(const struct sp_tensor * tensor, void * data);
// Makes it the node's operation, with no sources yet.
void sp_ggml_set_operation(struct ggml_tensor * tensor, const struct sp_tensor * node);
bool sp_ggml_compute(ggml_backend_t backend, struct ggml_tensor * node);
