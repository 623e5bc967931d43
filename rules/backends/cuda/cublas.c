// What ggml hands to cuBLAS.
#include "rules/backends/cuda/cuda.h"

enum { SLOW_HALF_ARCH = 61 };

static unsigned compute_type(int arch, const struct sp_tensor * node) {
    enum { PRECISION_F32 = 10 };
    const struct sp_tensor * a = node->sources[0];
    bool half = sp_tensor_is_a(a, SP_QUANTIZED | SP_F16);
    if (node->op_params[0] == PRECISION_F32 || (half && (arch < 60 || arch == SLOW_HALF_ARCH))) {
        return SP_F32;
    }
    return half ? SP_F16 : sp_tensor_is_a(a, SP_BF16) ? SP_BF16 : SP_F32;
}

static bool check_leading_dimension(const struct sp_check * check, bool runs, bool gathered,
                                    const struct sp_tensor * node, int index) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1], *operand = node->sources[index];
    uint64_t leading = sp_multiply_add(operand->nb[1] / operand->type.size, (uint64_t) operand->type.block, 0);
    bool fits = (operand->ne[0] <= INT32_MAX) & (operand->ne[1] <= INT32_MAX) & (gathered | (leading <= INT32_MAX));
    return SP_REQUIRE(check, sp_implies(runs & !gathered, leading >= (uint64_t) operand->ne[0]),
                      CUBLAS_LEADING_DIMENSION,
                      index ? "b's row stride gives cuBLAS a leading dimension below k"
                            : "a's row stride gives cuBLAS a leading dimension below k",
                      {"a", a}, {"b", b}) &&
           SP_REQUIRE(check, sp_implies(runs, fits), CUBLAS_SIZE,
                      "a size or leading dimension does not fit cuBLAS's 32 bits", {"a", a}, {"b", b}) &&
           sp_cuda_gather(check, runs & gathered, operand);
}

static bool is_gathered(int arch, const struct sp_tensor * node, const struct sp_tensor * operand) {
    return !sp_tensor_is_a(operand, compute_type(arch, node)) && !sp_tensor_is_contiguously_allocated(operand);
}

// Otherwise one stride leads from each matrix of a batch to the next.
static bool takes_pointers(int arch, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    bool takes = (a->ne[2] != b->ne[2]) | (a->ne[3] != b->ne[3]);
    for (int i = 0; i < 2; i++) {
        takes |= !is_gathered(arch, node, node->sources[i]) & !sp_tensor_is_packed(node->sources[i], 2, SP_DIMS);
    }
    return takes;
}

// A kernel fills the arrays, 16 entries along each axis to a block.
static bool check_pointer_grid(const struct sp_check * check, bool runs, int64_t along_y,
                               const struct sp_tensor * node) {
    return SP_REQUIRE(check, sp_implies(runs, along_y <= (int64_t) 16 * SP_CUDA_GRID_LIMIT), CUDA_GRID_LIMIT,
                      "the matrices of a batch become a CUDA grid axis, which ends at 16 * 65535", {"result", node});
}

// Given arrays of pointers, cuBLAS cannot see their alignment. It takes them to be as aligned as k and the rows are.
// Which kernel it then picks is its own affair, and only some fault.
static bool check_pointers(const struct sp_check * check, bool runs, const struct sp_tensor * node,
                           const struct sp_tensor * operand) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    bool by_16 = sp_tensor_is_aligned(operand, 2, 16);
    if (by_16 | !runs) {
        return true;
    }
    bool by_4 = sp_tensor_is_aligned(operand, 2, 4), has_pointers = takes_pointers(check->target->cuda_arch, node);
    uint64_t sizes = (uint64_t) a->ne[0] * operand->type.size, rows = operand->ne[1] > 1 ? operand->nb[1] : 0;
    bool needs_16 = (sizes % 16 == 0) & (rows % 16 == 0), needs_4 = (sizes % 4 == 0) & (rows % 4 == 0);
    bool has_tiles = (operand->type.size == 2) & (a->ne[1] % 8 == 0) & (b->ne[1] % 8 == 0) & (a->nb[1] % 16 == 0) &
                     (b->nb[1] % 16 == 0);
    return SP_REQUIRE(check, sp_implies(has_pointers & needs_16 & has_tiles, by_4), CUDA_ALIGNMENT,
                      "cuBLAS's batched call needs each matrix on a 16-byte boundary", {"a", a}, {"b", b}) &&
           SP_REQUIRE_FOR_SAFETY(check, sp_implies(has_pointers, !needs_16 & (by_4 | !needs_4)), CUDA_ALIGNMENT,
                                 "cuBLAS's batched call takes each matrix to be as aligned as its rows", {"a", a},
                                 {"b", b});
}

static bool check_operand(const struct sp_check * check, bool runs, const struct sp_tensor * node, int index) {
    const struct sp_tensor * operand = node->sources[index];
    bool direct = sp_tensor_is_a(operand, compute_type(check->target->cuda_arch, node));
    bool gathered = is_gathered(check->target->cuda_arch, node, operand);
    bool can_gather = sp_tensor_is_a(operand, SP_FLOATS) ||
                      SP_TYPE_IS(operand, "q1_0", "q2_0", "q4_0", "q4_1", "q5_0", "q5_1", "q8_0");
    return SP_REQUIRE(check, sp_implies(runs & gathered, can_gather), CUBLAS_CONVERSION,
                      "ggml cannot convert a view with gaps of this type for cuBLAS", {"a", node->sources[0]},
                      {"b", node->sources[1]}) &&
           check_leading_dimension(check, runs, gathered, node, index) &&
           (direct ? check_pointers(check, runs, node, operand)
                   : sp_cuda_halve(check, runs & !gathered & (compute_type(check->target->cuda_arch, node) == SP_F16),
                                   operand));
}

// Only a batch of floats was passed in place. All else was first copied into packed rows.
static bool check_old_path(const struct sp_check * check, bool runs, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    int arch = check->target->cuda_arch;
    if (!sp_tensor_is_a(a, SP_F32 | (arch >= 60 && arch != SLOW_HALF_ARCH ? SP_F16 : 0U) |
                               (arch >= SP_AMPERE ? SP_BF16 : 0U))) {
        return true;
    }
    runs &= (b->nb[0] <= b->nb[1]) & !sp_tensor_has_rank(b, 2);
    return check_leading_dimension(check, runs, false, node, 0) &&
           check_leading_dimension(check, runs, !sp_tensor_has_type(b, a->type.name), node, 1) &&
           check_pointers(check, runs, node, a) &&
           check_pointer_grid(check, runs & takes_pointers(arch, node), node->ne[2], node);
}

bool sp_cuda_cublas(const struct sp_check * check, bool runs, const struct sp_tensor * node) {
    if (!sp_target_has(check->target, SP_CHANGE_CUBLAS_TAKES_STRIDES)) {
        return check_old_path(check, runs, node);
    }
    return check_operand(check, runs, node, 0) && check_operand(check, runs, node, 1) &&
           check_pointer_grid(check, runs & takes_pointers(check->target->cuda_arch, node), node->ne[2], node);
}

// b goes to cuBLAS as it lies, or as its transpose.
bool sp_cuda_out_prod(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    int along = 0; // a branch, since it is an index
    if (b->nb[0] > b->nb[1]) {
        along = 1;
    }
    return SP_REQUIRE(check, b->nb[along] == b->type.size, CUDA_LAYOUT,
                      "out_prod needs b's rows or its columns to be adjacent elements", {"b", b}) &&
           SP_REQUIRE(check,
                      (a->nb[1] >= sp_row_size(a->type, a->ne[0])) &
                          (b->nb[1 - along] >= sp_row_size(b->type, b->ne[along])),
                      CUBLAS_LEADING_DIMENSION, "a stride gives cuBLAS a leading dimension that is shorter than a row",
                      {"a", a}, {"b", b}) &&
           (!sp_target_has(check->target, SP_CHANGE_OUT_PROD_TAKES_POINTERS) ||
            check_pointer_grid(check, (node->ne[2] == 1) | (node->ne[2] != a->ne[2]), node->ne[3], node));
}
