// CUDA's kernels that work element by element, or row by row.
#include "rules/backends/cuda/cuda.h"

bool sp_cuda_grid(const struct sp_check * check, bool runs, const struct sp_tensor * node) {
    bool fits = (node->ne[2] <= SP_CUDA_GRID_LIMIT) & (node->ne[3] <= SP_CUDA_GRID_LIMIT);
    return SP_REQUIRE(check, sp_implies(runs, fits), CUDA_GRID_LIMIT,
                      "dimension 2 or 3 becomes a CUDA grid axis, which ends at 65535", {"result", node});
}

static bool fits_arithmetic(const struct sp_tensor * tensor) {
    bool fits = true;
    for (int i = 0; i < SP_DIMS; i++) {
        fits &=
            (tensor->ne[i] <= UINT32_MAX) & ((tensor->ne[i] == 1) | (tensor->nb[i] <= UINT32_MAX * tensor->type.size));
    }
    return fits;
}

// The axes of contiguous operands of one shape are joined, and so is their limit.
static bool check_element_count(const struct sp_check * check, const struct sp_tensor * node) {
    enum { BLOCK = 128, WIDE_ROW = 130 };
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    int64_t count = sp_tensor_elements(node);
    if (count <= UINT32_MAX / 3 && a->nb[3] <= UINT32_MAX && b->nb[3] <= UINT32_MAX) {
        return true;
    }
    bool joins =
        sp_tensor_is_contiguous(a) & sp_tensor_is_contiguous(b) & (a->ne[0] == b->ne[0]) & (a->ne[1] == b->ne[1]);
    if (!sp_target_has(check->target, SP_CHANGE_ARITHMETIC_IS_UNSIGNED)) {
        static const char message[] = "before 2026-06-25, CUDA's arithmetic counts its elements in an int";
        return SP_REQUIRE(check, count <= INT32_MAX, CUDA_INDEX_WIDTH, message, {"result", node}) &&
               SP_REQUIRE_FOR_SAFETY(check, sp_implies(joins & sp_tensor_same_shape(a, b), count <= UINT32_MAX / 3),
                                     CUDA_INDEX_WIDTH, message, {"result", node});
    }
    bool is_flat = (node->ne[0] >= WIDE_ROW) &
                   ((node->ne[1] > SP_CUDA_GRID_LIMIT) | (node->ne[2] * node->ne[3] > SP_CUDA_GRID_LIMIT));
    return SP_REQUIRE(check,
                      (a->nb[3] / a->type.size <= UINT32_MAX) & (b->nb[3] / b->type.size <= UINT32_MAX) &
                          (node->nb[3] / node->type.size <= UINT32_MAX) & sp_implies(joins, count <= UINT32_MAX) &
                          sp_implies(is_flat, count <= (1LL << 32) - BLOCK),
                      CUDA_SIZE_LIMIT, "CUDA's arithmetic takes fewer than 2^32 elements", {"a", a}, {"b", b});
}

bool sp_cuda_arithmetic(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    return SP_REQUIRE(check, !sp_tensor_is_a(a, SP_F32) || sp_tensor_is_a(b, SP_F32), CUDA_TYPE,
                      "CUDA cannot combine an f32 a with an f16 b", {"a", a}, {"b", b}) &&
           SP_REQUIRE(check, sp_tensor_strides_align(a, 0, a->type.size) & sp_tensor_strides_align(b, 0, b->type.size),
                      CUDA_ALIGNMENT, "each stride must be a multiple of the element's size", {"a", a}, {"b", b}) &&
           SP_REQUIRE(check, fits_arithmetic(a) & fits_arithmetic(b), CUDA_SIZE_LIMIT,
                      "extents and strides must fit in 32 bits", {"a", a}, {"b", b}) &&
           check_element_count(check, node) &&
           SP_REQUIRE_SILENTLY(check, (node->nb[0] == node->type.size) | (node->ne[0] == 1), CUDA_LAYOUT,
                               "the kernel writes the elements of a row with no gaps", {"result", node});
}

// A kernel that takes an address and a count. In place, any order of the elements gives the same result.
bool sp_cuda_flat(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * a = node->sources[0];
    bool any_order = node->parent && !sp_tensor_has_op(node, "DIAG_MASK_INF");
    return SP_REQUIRE_SILENTLY(check, any_order ? sp_tensor_is_contiguously_allocated(a) : sp_tensor_is_contiguous(a),
                               CUDA_LAYOUT, "the kernel reads its operand as if it were contiguous", {"result", node},
                               {"src0", a});
}

bool sp_cuda_norm(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_cpu_epsilon(check, node) && sp_cuda_grid(check, true, node) &&
           SP_REQUIRE_SILENTLY(check, sp_tensor_is_contiguous(node), CUDA_LAYOUT,
                               "the kernel writes its rows with no gaps", {"result", node}) &&
           SP_REQUIRE(check, !sp_tensor_has_op(node, "RMS_NORM") || sp_tensor_elements(node) - node->ne[0] <= INT32_MAX,
                      CUDA_INDEX_WIDTH, "rms_norm finds its row in 32 bits", {"result", node});
}

bool sp_cuda_rope(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * a = node->sources[0];
    return SP_REQUIRE(check, (a->ne[0] % 2 == 0) & (a->nb[0] == a->type.size), CUDA_LAYOUT,
                      "CUDA's rope needs rows of an even number of adjacent elements", {"a", a}) &&
           sp_cpu_rope(check, node) &&
           SP_REQUIRE(check, node->op_params[2] != 0 || sp_tensor_is_aligned(node, 1, 2 * node->type.size),
                      CUDA_ALIGNMENT, "rope writes pairs, and an offset or stride is odd", {"result", node}) &&
           SP_REQUIRE(check, sp_tensor_span(a) <= (a->type.size << 31), CUDA_INDEX_WIDTH,
                      "rope finds its elements in 32 bits", {"a", a});
}

static bool has_countable_rows(const struct sp_check * check, const struct sp_tensor * a) {
    uint64_t n_rows =
        sp_multiply_add(sp_multiply_add((uint64_t) a->ne[1], (uint64_t) a->ne[2], 0), (uint64_t) a->ne[3], 0);
    return SP_REQUIRE(check, n_rows <= INT32_MAX, CUDA_INDEX_WIDTH, "the kernel counts its rows in 32 bits", {"a", a});
}

bool sp_cuda_soft_max(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_cuda_grid(check, true, node) && has_countable_rows(check, node->sources[0]);
}

bool sp_cuda_sort(const struct sp_check * check, const struct sp_tensor * node) {
    return has_countable_rows(check, node->sources[0]);
}

bool sp_cuda_cumsum(const struct sp_check * check, const struct sp_tensor * node) {
    enum { LONG_ROW = 4096 };
    const struct sp_tensor * a = node->sources[0];
    bool goes_row_by_row =
        sp_multiply_add((uint64_t) (a->ne[1] * a->ne[2] * a->ne[3]), LONG_ROW + 1, 0) <= (uint64_t) a->ne[0];
    return sp_cuda_grid(check, true, node) &&
           SP_REQUIRE_SILENTLY(
               check,
               ((a->nb[0] == a->type.size) | (a->ne[0] == 1)) & sp_implies(goes_row_by_row, sp_tensor_is_contiguous(a)),
               CUDA_LAYOUT, "the kernel reads adjacent elements, and a few long rows as if they were contiguous",
               {"a", a});
}
