// Compares what a GPU wrote with the CPU's result.
#pragma once

#include "runtime/exec/image.h"

struct sp_comparison {
    bool is_made;            // not without a reference, or if that has no numbers
    bool strays;             // bytes of the root changed that are not the node's
    double error, tolerance; // the squared differences over the reference's squares
};

static inline bool sp_comparison_fails(const struct sp_comparison * comparison) {
    return comparison->strays || !(comparison->error <= comparison->tolerance);
}

// `root` is the GPU's copy of the node's root, and is spoiled. `expected` may be NULL. The image then holds the GPU's
// result, so that errors do not add up from node to node; but if that is wrong, the CPU's.
struct sp_comparison sp_compare(const struct sp_image * image, const struct sp_tensor * node, const char * expected,
                                char * root);
