// ggml_cuda_mul_mat on NVIDIA cards: which kernel it picks, and what that kernel then needs.
#include "rules/kernels/cuda.h"

enum { DP4A = 61, VOLTA = 70, TURING = 75, AMPERE = 80 };

// Exactly one is true at any point.
struct paths {
    bool mmvf, mmvf_swapped, mmf, mmvq, mmq, cublas;
};

static SP_PURE bool passes_stride_test(const struct sp_target * target, const struct sp_tensor * a) {
    uint64_t pair = 2 * a->type.size;
    return !sp_target_has(target, SP_CHANGE_DISPATCH_TESTS_STRIDES) ||
           (a->nb[1] % pair == 0) & (a->nb[2] % pair == 0) & (a->nb[3] % pair == 0);
}

static SP_PURE bool fits_mmvf(const struct sp_target * target, const struct sp_tensor * a, int64_t columns) {
    int arch = target->cuda_arch;
    bool even = (a->ne[0] % 2 == 0) & passes_stride_test(target, a);
    if (sp_tensor_is_a(a, SP_F32)) {
        return even & (columns <= (arch == TURING ? 4 : 3));
    }
    if (arch < (sp_tensor_is_a(a, SP_F16) ? VOLTA : AMPERE)) {
        return even & (columns <= 8);
    }
    return even & ((a->ne[1] <= 512) | sp_tensor_has_rank(a, 2)) & (columns <= (arch >= AMPERE ? 1 : 3));
}

static SP_PURE bool fits_mmf(const struct sp_target * target, const struct sp_tensor * a, int64_t columns) {
    int arch = target->cuda_arch;
    bool has_tensor_cores = arch >= (sp_tensor_is_a(a, SP_F16) ? VOLTA : AMPERE);
    return has_tensor_cores & (a->ne[0] % (int64_t) (128 / a->type.size) == 0) & (a->ne[1] % 32 == 0) &
           passes_stride_test(target, a) & (columns <= 16);
}

static bool take(bool * undecided, bool fits) {
    bool taken = *undecided & fits;
    *undecided &= !fits;
    return taken;
}

// CUDA clears the padding after a quantized tensor's last row, which for a view would be its parent's data.
static bool needs_padding(const struct sp_tensor * a) {
    return a->type.quantized && a->parent && a->in_compute_buffer && a->ne[0] % 512 != 0;
}

static struct paths dispatch(const struct sp_target * target, const struct sp_tensor * a, const struct sp_tensor * b) {
    int arch = target->cuda_arch;
    struct paths paths = {0};
    int64_t columns = b->ne[1];
    bool undecided = !needs_padding(a) & sp_tensor_is_a(b, SP_F32);
    bool forced = !undecided;
    if (sp_tensor_is_a(a, SP_FLOATS)) {
        paths.mmvf = take(&undecided, fits_mmvf(target, a, columns));
        if (sp_tensor_is_a(a, SP_F32) && sp_target_has(target, SP_CHANGE_MMVF_SWAPS_OPERANDS)) {
            paths.mmvf_swapped =
                take(&undecided, (a->ne[1] == 1) & (columns > 8) & sp_tensor_has_rank(b, 2) &
                                     sp_tensor_is_contiguous(a) & sp_tensor_is_contiguous(b) & fits_mmvf(target, b, 1));
        }
        paths.mmf = take(&undecided, fits_mmf(target, a, columns));
    } else {
        paths.mmvq = take(&undecided, columns <= 8);
        bool listed = arch >= DP4A && !SP_TYPE_IS(a, "iq1_m", "q8_K");
        paths.mmq = take(&undecided, listed & ((arch >= TURING) | (arch < VOLTA) | (columns < 64)));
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

// With a 16-bit a, b's stride is halved with rounding down, so one stray element is not noticed.
static bool check_mmf(const struct sp_check * check, bool runs, const struct sp_tensor * a,
                      const struct sp_tensor * b) {
    bool is_half = a->type.size == 2;
    bool launches = is_half ? (a->nb[1] % 8 == 0) & (b->nb[1] % 16 < 8) : b->nb[1] % 8 == 0;
    return SP_REQUIRE(
               check, sp_implies(runs, launches), CUDA_MMF_STRIDE,
               "CUDA's small-batch kernel needs row strides that are multiples of 8 bytes (16 for b with a 16-bit a)",
               {"a", a}, {"b", b}) &&
           SP_REQUIRE_SILENTLY(check, sp_implies(runs & is_half & (b->ne[1] > 1), b->nb[1] % 16 == 0), CUDA_MMF_STRIDE,
                               "CUDA's small-batch kernel rounds b's row stride down to a multiple of 16 bytes",
                               {"a", a}, {"b", b});
}

static bool check_mmq_reads(const struct sp_check * check, bool runs, const struct sp_tensor * a,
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
           check_mmq_reads(check, paths.mmq, a, b) &&
           SP_REQUIRE(check, sp_implies(paths.mmvq | paths.mmq, few_batches), CUDA_GRID_LIMIT,
                      "ne2 * ne3 of b becomes a CUDA grid axis, which ends at 65535", {"a", a}, {"b", b}) &&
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
    bool holds = a->type.quantized
                     ? check_quantized(check, paths, node)
                     : check_mmvf(check, paths.mmvf, a, b) && check_mmvf(check, paths.mmvf_swapped, b, a) &&
                           check_mmf(check, paths.mmf, a, b) && sp_cuda_grid(check, paths.mmvf | paths.mmf, node);
    return holds && sp_cuda_cublas(check, paths.cublas, node);
}

static int64_t shared_memory_of(int arch) {
    enum { KIB = 1024 };
    if (arch < AMPERE) {
        return (int64_t) (arch < VOLTA ? 48 : arch == TURING ? 64 : 96) * KIB;
    }
    return (int64_t) (arch == AMPERE || arch == 87 ? 163 : arch >= 90 && arch < 120 ? 227 : 99) * KIB;
}

bool sp_cuda_mul_mat_id(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *experts = node->sources[0], *b = node->sources[1], *ids = node->sources[2];
    int64_t n_tokens = b->ne[2];
    int arch = check->target->cuda_arch;
    bool has_kernels = experts->type.quantized && arch >= TURING && !SP_TYPE_IS(experts, "iq1_m", "q8_K");
    bool mmq = has_kernels & (n_tokens > 8);
    if (!sp_target_has(check->target, SP_CHANGE_GET_ROWS_USES_GRID_X)) {
        return SP_REQUIRE(check, sp_tensor_elements(ids) <= SP_CUDA_GRID_LIMIT, CUDA_GRID_LIMIT,
                          "before 2025-05-09, tokens times experts used becomes a CUDA grid axis, which ends at 65535",
                          {"ids", ids});
    }
    return SP_REQUIRE(check, !has_kernels || !needs_padding(experts), CUDA_LAYOUT,
                      "CUDA cannot pad experts that are a view of a computed tensor", {"experts", experts}) &&
           SP_REQUIRE(check, sp_implies(mmq | (n_tokens > 512), sp_divides((int64_t) b->nb[1], (int64_t) b->nb[2])),
                      CUDA_LAYOUT, "the stride of b's tokens must be a multiple of its row stride", {"b", b}) &&
           check_mmq_reads(check, mmq, experts, b) &&
           SP_REQUIRE(
               check, sp_implies(mmq, (ids->ne[0] < 1024) & (4 * n_tokens <= shared_memory_of(arch))), CUDA_SIZE_LIMIT,
               "CUDA sorts the ids in shared memory, at 4 bytes a token and with fewer than 1024 experts for each",
               {"ids", ids});
}
