// CUDA's kernels that copy, convert, gather and scatter.
#include "rules/backends/cuda/cuda.h"

// A block has 32 columns of up to 8 matrices.
static bool check_tiles(const struct sp_check * check, const struct sp_tensor * node) {
    enum { MOST_BLOCKS = SP_CUDA_GRID_LIMIT - 1 };
    const struct sp_tensor * from = node->sources[0];
    if (sp_target_has(check->target, SP_CHANGE_TRANSPOSE_TAKES_ANY_SIZE) ||
        !sp_target_has(check->target, SP_CHANGE_COPY_IS_64_BIT)) {
        return true;
    }
    bool is_flat = sp_tensor_is_contiguous(from) & sp_tensor_is_contiguous(node);
    bool tiles = !is_flat & (from->ne[3] == 1) & (from->nb[1] == from->type.size) &
                 (from->nb[2] == (uint64_t) from->ne[0] * (uint64_t) from->ne[1] * from->type.size);
    return SP_REQUIRE(
        check,
        sp_implies(tiles, (from->ne[0] <= 32LL * MOST_BLOCKS) &
                              ((from->nb[0] > from->nb[2]) | (from->ne[2] <= 8LL * MOST_BLOCKS))),
        CUDA_GRID_LIMIT,
        "before 2026-06-25, CUDA copies a transposed source of at most 2097088 columns and 524272 matrices",
        {"source", from});
}

bool sp_cuda_copy(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * from = node->sources[0];
    if (!sp_target_has(check->target, SP_CHANGE_COPY_IS_64_BIT) &&
        !SP_REQUIRE(check, (sp_tensor_bytes(from) <= INT32_MAX) & (sp_tensor_bytes(node) <= INT32_MAX), CUDA_SIZE_LIMIT,
                    "before 2026-01-02, CUDA copies at most 2 GiB", {"source", from}, {"destination", node})) {
        return false;
    }
    if (!sp_tensor_has_type(from, node->type.name)) {
        const struct sp_tensor * floats = node->type.quantized ? from : node;
        int64_t block = node->type.block * from->type.block;
        return block == 1 ||
               SP_REQUIRE_SILENTLY(check,
                                   (floats->nb[0] == floats->type.size) &
                                       ((floats->ne[0] % block == 0) | sp_tensor_is_contiguous(floats)),
                                   CUDA_COPY, "CUDA converts a block of adjacent floats, whatever their strides",
                                   {"source", from}, {"destination", node});
    }
    if (from->type.quantized) {
        return SP_REQUIRE(check, sp_tensor_is_contiguous(from), CUDA_COPY,
                          "CUDA cannot copy a quantized tensor that is not contiguous", {"source", from});
    }
    if (!check_tiles(check, node)) {
        return false;
    }
    uint64_t size = from->type.size;
    bool is_memcpy_2d = sp_tensor_same_shape(from, node) & (from->ne[0] == 1) & (from->nb[0] == size) &
                        (node->nb[0] == size) & ((from->ne[2] == 1) | ((from->ne[1] == 1) & (node->nb[1] == size)));
    bool transposes = !is_memcpy_2d & (from->ne[3] == 1) & (from->nb[1] == size) &
                      (from->nb[2] == (uint64_t) from->ne[0] * (uint64_t) from->ne[1] * size);
    return !node->parent || SP_REQUIRE_SILENTLY(check, sp_implies(transposes, sp_tensor_is_contiguous(node)), CUDA_COPY,
                                                "CUDA writes a transposed source as if the destination were contiguous",
                                                {"source", from}, {"destination", node});
}

bool sp_cuda_gather(const struct sp_check * check, bool runs, const struct sp_tensor * operand) {
    return sp_target_has(check->target, SP_CHANGE_GATHER_LOOPS_OVER_ROWS) ||
           SP_REQUIRE(check, sp_implies(runs, operand->ne[1] <= SP_CUDA_GRID_LIMIT), CUDA_GRID_LIMIT,
                      "before 2026-03-01, CUDA converts at most 65535 rows of a view with gaps", {"operand", operand});
}

bool sp_cuda_halve(const struct sp_check * check, bool runs, const struct sp_tensor * operand) {
    return !sp_tensor_has_type(operand, "q8_0") ||
           SP_REQUIRE(check, sp_implies(runs, operand->offset % 4 == 0), CUDA_ALIGNMENT,
                      "CUDA converts q8_0 four bytes at a time, and the view starts at an odd block",
                      {"operand", operand});
}

bool sp_cuda_get_rows(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * ids = node->sources[1];
    return SP_REQUIRE(check, sp_multiply_add((uint64_t) ids->ne[1], (uint64_t) ids->ne[2], 0) <= UINT32_MAX,
                      CUDA_SIZE_LIMIT, "get_rows takes fewer than 2^32 batches", {"ids", ids}) &&
           (sp_target_has(check->target, SP_CHANGE_GET_ROWS_USES_GRID_X) ||
            SP_REQUIRE(check, ids->ne[0] <= SP_CUDA_GRID_LIMIT, CUDA_GRID_LIMIT,
                       "before 2025-05-09, get_rows takes at most 65535 ids", {"ids", ids}));
}

bool sp_cuda_set_rows(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * rows = node->sources[0];
    return SP_REQUIRE(check, (uint64_t) sp_tensor_elements(rows) <= 1ULL << 32, CUDA_INDEX_WIDTH,
                      "set_rows counts its elements in 32 bits", {"rows", rows});
}

bool sp_cuda_concat(const struct sp_check * check, const struct sp_tensor * node) {
    return SP_REQUIRE(check,
                      sp_target_has(check->target, SP_CHANGE_CONCAT_TAKES_SCALARS) || sp_tensor_is_a(node, SP_F32),
                      CUDA_TYPE, "before 2026-06-12, CUDA joins only f32", {"result", node}) &&
           sp_cuda_grid(check, !sp_cuda_concat_is_fast(check->target, node), node);
}

// b is copied into its window.
bool sp_cuda_set(const struct sp_check * check, const struct sp_tensor * node) {
    struct sp_tensor window = *node->sources[1];
    window.sources[0] = node->sources[1];
    for (int i = 1; i < SP_DIMS; i++) {
        window.nb[i] = (uint64_t) node->op_params[i - 1];
    }
    return sp_cpu_window(check, node) && check_tiles(check, &window);
}

bool sp_cuda_get_rows_back(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_target_has(check->target, SP_CHANGE_ROW_GRADIENTS_LOOP) || sp_cuda_axis(check, node->ne[1], 1, node);
}

bool sp_cuda_pad(const struct sp_check * check, const struct sp_tensor * node) {
    bool fits = (node->ne[1] <= SP_CUDA_GRID_LIMIT) &
                (sp_multiply_add((uint64_t) node->ne[2], (uint64_t) node->ne[3], 0) <= SP_CUDA_GRID_LIMIT);
    return SP_REQUIRE(check, fits, CUDA_GRID_LIMIT, "ne1, and ne2 * ne3, become CUDA grid axes, which end at 65535",
                      {"result", node});
}
