#include "rules/backends/cuda/mul_mat.h"

// Exactly one is true at any point.
struct paths {
    bool mmvf, mmvf_swapped, mmf, mmvq, mmq, cublas;
};

static SP_PURE bool passes_stride_test(const struct sp_target * target, const struct sp_tensor * a) {
    uint64_t pair = 2 * a->type.size;
    return !sp_target_has(target, SP_CHANGE_DISPATCH_TESTS_STRIDES) ||
           (a->nb[0] == a->type.size) & (a->nb[1] % pair == 0) & (a->nb[2] % pair == 0) & (a->nb[3] % pair == 0);
}

SP_PURE bool sp_cuda_fits_mmvf(const struct sp_target * target, const struct sp_tensor * a, int64_t columns) {
    int arch = target->cuda_arch;
    bool even = (a->ne[0] % 2 == 0) & passes_stride_test(target, a);
    if (sp_tensor_is_a(a, SP_F32)) {
        return even & (columns <= (arch == SP_TURING ? 4 : 3));
    }
    if (arch < (sp_tensor_is_a(a, SP_F16) ? SP_VOLTA : SP_AMPERE)) {
        return even & (columns <= 8);
    }
    return even & ((a->ne[1] <= 512) | sp_tensor_has_rank(a, 2)) & (columns <= (arch >= SP_AMPERE ? 1 : 3));
}

SP_PURE bool sp_cuda_fits_mmf(const struct sp_target * target, const struct sp_tensor * a, int64_t columns) {
    int arch = target->cuda_arch;
    bool has_tensor_cores = arch >= (sp_tensor_is_a(a, SP_F16) ? SP_VOLTA : SP_AMPERE);
    return has_tensor_cores & (a->ne[0] % (int64_t) (128 / a->type.size) == 0) & (a->ne[1] % 32 == 0) &
           passes_stride_test(target, a) & (columns <= 16);
}

static bool take(bool * undecided, bool fits) {
    bool taken = *undecided & fits;
    *undecided &= !fits;
    return taken;
}

// CUDA clears the padding after a quantized tensor's last row, which for a view would be its parent's data.
bool sp_cuda_needs_padding(const struct sp_tensor * a) {
    return a->type.quantized && a->parent && a->in_compute_buffer && a->ne[0] % 512 != 0;
}

static struct paths dispatch(const struct sp_target * target, const struct sp_tensor * a, const struct sp_tensor * b) {
    int arch = target->cuda_arch;
    struct paths paths = {0};
    int64_t columns = b->ne[1];
    bool undecided = !sp_cuda_needs_padding(a) & sp_tensor_is_a(b, SP_F32);
    bool forced = !undecided;
    if (sp_tensor_is_a(a, SP_FLOATS)) {
        paths.mmvf = take(&undecided, sp_cuda_fits_mmvf(target, a, columns));
        if (sp_tensor_is_a(a, SP_F32) && sp_target_has(target, SP_CHANGE_MMVF_SWAPS_OPERANDS)) {
            paths.mmvf_swapped = take(&undecided, (a->ne[1] == 1) & (columns > 8) & sp_tensor_has_rank(b, 2) &
                                                      sp_tensor_is_contiguous(a) & sp_tensor_is_contiguous(b) &
                                                      sp_cuda_fits_mmvf(target, b, 1));
        }
        paths.mmf = take(&undecided, sp_cuda_fits_mmf(target, a, columns));
    } else {
        paths.mmvq = take(&undecided, columns <= 8);
        bool listed = arch >= SP_DP4A && !SP_TYPE_IS(a, "iq1_m", "q8_K");
        paths.mmq = take(&undecided, listed & ((arch >= SP_TURING) | (arch < SP_VOLTA) | (columns < 64)));
    }
    paths.cublas = forced | undecided;
    return paths;
}

static SP_PURE bool has_small_strides(const struct sp_tensor * a) {
    bool small = true;
    for (int i = 1; i < SP_DIMS; i++) {
        small &= (a->ne[i] == 1) | (a->nb[i] < a->type.size << 31);
    }
    return small;
}

static bool check_mmvf(const struct sp_check * check, bool runs, const struct sp_tensor * matrix,
                       const struct sp_tensor * vector) {
    bool aligned = (matrix->offset % (2 * matrix->type.size) == 0) & (vector->offset % 8 == 0) &
                   sp_tensor_strides_align(vector, 2, 8);
    return SP_REQUIRE(check,
                      sp_implies(runs, (vector->nb[1] % 8 == 0) & (matrix->nb[1] % (2 * matrix->type.size) == 0)),
                      CUDA_MMVF_STRIDE, "CUDA's matrix-vector kernel needs an even row stride, even for one row",
                      {"matrix", matrix}, {"vector", vector}) &&
           SP_REQUIRE(check, sp_implies(runs, aligned), CUDA_MMVF_STRIDE,
                      "CUDA's matrix-vector kernel reads pairs, and an offset or batch stride is odd",
                      {"matrix", matrix}, {"vector", vector}) &&
           SP_REQUIRE(check, sp_implies(runs, has_small_strides(matrix) & has_small_strides(vector)), CUDA_INDEX_WIDTH,
                      "CUDA's matrix-vector kernel takes its strides in 32 bits", {"matrix", matrix},
                      {"vector", vector});
}

// b's columns lie along `axis`. With a 16-bit a, their stride is halved with rounding down, so one stray element is not
// noticed.
bool sp_cuda_mmf(const struct sp_check * check, bool runs, const struct sp_tensor * a, const struct sp_tensor * b,
                 int axis) {
    bool is_half = a->type.size == 2;
    bool launches = is_half ? (a->nb[1] % 8 == 0) & (b->nb[axis] % 16 < 8) : b->nb[axis] % 8 == 0;
    bool aligned = (a->offset % 4 == 0) & (b->offset % 8 == 0);
    for (int i = 1; i < SP_DIMS; i++) {
        aligned &= (i == axis) | (b->ne[i] == 1) | (b->nb[i] % 8 == 0);
    }
    return SP_REQUIRE(
               check, sp_implies(runs, launches), CUDA_MMF_STRIDE,
               "CUDA's small-batch kernel needs row strides that are multiples of 8 bytes (16 for b with a 16-bit a)",
               {"a", a}, {"b", b}) &&
           SP_REQUIRE(check, sp_implies(runs & is_half, aligned), CUDA_MMF_STRIDE,
                      "CUDA's small-batch kernel reads pairs, and an offset or batch stride is odd", {"a", a},
                      {"b", b}) &&
           SP_REQUIRE_SILENTLY(
               check, sp_implies(runs & is_half & (b->ne[axis] > 1), b->nb[axis] % 16 == 0), CUDA_MMF_STRIDE,
               "CUDA's small-batch kernel rounds b's row stride down to a multiple of 16 bytes", {"a", a}, {"b", b});
}

bool sp_cuda_mmq_reads(const struct sp_check * check, bool runs, const struct sp_tensor * a,
                       const struct sp_tensor * b) {
    return SP_REQUIRE(check, sp_implies(runs, b->offset % 16 == 0), CUDA_MMQ_STRIDE,
                      "CUDA's quantized kernel needs b's offset to be a multiple of 16 bytes", {"a", a}, {"b", b}) &&
           SP_REQUIRE_SILENTLY(check, sp_implies(runs, sp_tensor_strides_align(b, 1, 16)), CUDA_MMQ_STRIDE,
                               "CUDA's quantized kernel rounds b's strides down to multiples of 16 bytes", {"a", a},
                               {"b", b});
}

static bool check_quantized(const struct sp_check * check, struct paths paths, const struct sp_tensor * node) {
    enum { LARGEST_TILE = 128 * 128 };
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    bool few_batches = sp_multiply_add((uint64_t) b->ne[2], (uint64_t) b->ne[3], 0) <= SP_CUDA_GRID_LIMIT;
    uint64_t least_work =
        sp_multiply_add((uint64_t) sp_tensor_elements(node), (uint64_t) (a->ne[0] / a->type.block), 0);
    return SP_REQUIRE(check, !sp_tensor_has_type(a, "q8_K"), CUDA_TYPE,
                      "CUDA takes a q8_K matrix, and has no kernel for it", {"a", a}) &&
           sp_cuda_mmq_reads(check, paths.mmq, a, b) &&
           SP_REQUIRE(check, sp_implies(paths.mmvq | paths.mmq, few_batches), CUDA_GRID_LIMIT,
                      "ne2 * ne3 of b becomes a CUDA grid axis, which ends at 65535", {"a", a}, {"b", b}) &&
           SP_REQUIRE(
               check,
               check->target->cuda_arch >= SP_VOLTA || sp_implies(paths.mmq, b->ne[1] <= 64LL * SP_CUDA_GRID_LIMIT),
               CUDA_GRID_LIMIT, "before Volta, b's rows become a CUDA grid axis, 64 to a block", {"a", a}, {"b", b}) &&
           SP_REQUIRE(check, sp_implies(paths.mmq, least_work < (uint64_t) LARGEST_TILE << 30), CUDA_SIZE_LIMIT,
                      "CUDA's quantized kernel takes fewer than 2^30 blocks of tiles", {"a", a}, {"b", b});
}

bool sp_cuda_mul_mat(const struct sp_check * check, const struct sp_tensor * node) {
    enum { HADAMARD_HINT = 1 };
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    if (node->op_params[1] == HADAMARD_HINT && sp_tensor_is_contiguous(b)) {
        return true; // a transform that does not read a
    }
    struct paths paths = dispatch(check->target, a, b);
    if (!SP_REQUIRE(check, paths.cublas | ((a->nb[0] == a->type.size) & (b->nb[0] == b->type.size)), CUDA_LAYOUT,
                    "the kernel needs nb0 to be the size of one element", {"a", a}, {"b", b})) {
        return false;
    }
    bool holds = a->type.quantized
                     ? check_quantized(check, paths, node)
                     : check_mmvf(check, paths.mmvf, a, b) && check_mmvf(check, paths.mmvf_swapped, b, a) &&
                           sp_cuda_mmf(check, paths.mmf, a, b, 1) && sp_cuda_grid(check, paths.mmvf | paths.mmf, node);
    return holds && sp_cuda_cublas(check, paths.cublas, node);
}
