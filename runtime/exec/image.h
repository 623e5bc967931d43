// The host's copy of each buffer that holds tensors.
#pragma once

#include "runtime/exec/plan/plan.h"

struct sp_image {
    const struct sp_plan * plan;
    char ** buffers;
    uint64_t seed;
};

// Fails if the tensors would take more than half of the machine's memory. It must be freed either way.
bool sp_image_make(const struct sp_plan * plan, uint64_t seed, struct sp_image * image, struct sp_error * error);
void sp_image_free(struct sp_image * image);
// Where a tensor's root starts.
char * sp_image_root(const struct sp_image * image, const struct sp_tensor * tensor);

size_t sp_packed_bytes(const struct sp_tensor * tensor);
// The tensor's elements with no gaps, out of the bytes of its root. The caller frees them.
char * sp_gather(const struct sp_tensor * tensor, const char * root);
void sp_scatter(const struct sp_tensor * tensor, const char * packed, char * root);
