// What ggml's CPU backend makes of a node.
#pragma once

#include "runtime/exec/image.h"

// Why it cannot compute the node, or NULL.
const char * sp_reference_refusal(const struct sp_tensor * node);
// The packed result, which the caller frees. The operands are packed first, so no limit of the CPU's kernels on
// layouts applies.
char * sp_reference_compute(const struct sp_image * image, const struct sp_tensor * node, int n_threads);
