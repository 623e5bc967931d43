// CUDA's kernels whose only needs, besides types and layouts, are those of their launch.
#include "rules/backends/cuda/cuda.h"

bool sp_cuda_axis(const struct sp_check * check, int64_t extent, int64_t per_block, const struct sp_tensor * tensor) {
    return SP_REQUIRE(check, extent <= per_block * SP_CUDA_GRID_LIMIT, CUDA_GRID_LIMIT,
                      "an extent becomes a CUDA grid axis, which ends at 65535 blocks", {"tensor", tensor});
}

bool sp_cuda_add_id(const struct sp_check * check, const struct sp_tensor * node) {
    return SP_REQUIRE(check, node->ne[2] <= SP_CUDA_GRID_LIMIT, CUDA_GRID_LIMIT,
                      "the tokens become a CUDA grid axis, which ends at 65535", {"result", node});
}

bool sp_cuda_by_rows(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_cuda_grid(check, true, node);
}

bool sp_cuda_diagonal_mask(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_cuda_axis(check, node->ne[0], 32, node) && sp_cuda_flat(check, node);
}

bool sp_cuda_takes_repeat_back(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    return node->sources[0]->ne[2] * node->sources[0]->ne[3] <= 1 << 15;
}

// A block for each row of the result.
bool sp_cuda_by_dimension_1(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_cuda_axis(check, node->ne[1], 1, node);
}

bool sp_cuda_count_equal(const struct sp_check * check, const struct sp_tensor * node) {
    return SP_REQUIRE(check, sp_tensor_elements(node->sources[0]) < 1 << 30, CUDA_SIZE_LIMIT,
                      "count_equal takes fewer than 2^30 elements", {"a", node->sources[0]});
}

bool sp_cuda_depthwise(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * image = node->sources[1];
    return SP_REQUIRE(check, sp_tensor_is_contiguous(image) | sp_tensor_has_channels_first(image), CUDA_LAYOUT,
                      "the kernel needs a contiguous image, or one with its channels first", {"image", image});
}
