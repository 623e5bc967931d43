// ggml_cuda_mul_mat on NVIDIA cards: which kernel it picks, and what that kernel then needs.
#include "rules/cuda.h"

#include <stddef.h>

enum { DP4A = 61, VOLTA = 70, TURING = 75, AMPERE = 80 };

// Exactly one is true at any point.
struct paths {
    bool mmvf, mmvf_swapped, mmf, mmvq, mmq, cublas;
};

static bool has_one_of(const struct sp_tensor * tensor, const char * const * names) {
    while (*names && !sp_tensor_has_type(tensor, *names)) {
        names++;
    }
    return *names != NULL;
}

#define TYPE_IS(tensor, ...) has_one_of(tensor, (const char * const[]) {__VA_ARGS__, NULL})

static bool is_float(const struct sp_tensor * tensor) {
    return TYPE_IS(tensor, "f32", "f16", "bf16");
}

static bool is_supported(const struct sp_tensor * a, const struct sp_tensor * b) {
    return (is_float(a) || (a->type.quantized && !TYPE_IS(a, "q8_1", "tq1_0", "tq2_0"))) &&
           (!TYPE_IS(b, "f16") || TYPE_IS(a, "f16"));
}

static SP_PURE bool has_paired_strides(const struct sp_tensor * a) {
    uint64_t pair = 2 * a->type.size;
    return (a->nb[1] % pair == 0) & (a->nb[2] % pair == 0) & (a->nb[3] % pair == 0);
}

static SP_PURE bool fits_mmvf(int arch, const struct sp_tensor * a, int64_t columns) {
    bool even = (a->ne[0] % 2 == 0) & has_paired_strides(a);
    if (TYPE_IS(a, "f32")) {
        return even & (columns <= (arch == TURING ? 4 : 3));
    }
    if (arch < (TYPE_IS(a, "f16") ? VOLTA : AMPERE)) {
        return even & (columns <= 8);
    }
    return even & ((a->ne[1] <= 512) | sp_tensor_has_rank(a, 2)) & (columns <= (arch >= AMPERE ? 1 : 3));
}

static SP_PURE bool fits_mmf(int arch, const struct sp_tensor * a, int64_t columns) {
    bool has_tensor_cores = arch >= (TYPE_IS(a, "f16") ? VOLTA : AMPERE);
    return has_tensor_cores & (a->ne[0] % (int64_t) (128 / a->type.size) == 0) & (a->ne[1] % 32 == 0) &
           has_paired_strides(a) & (columns <= 16);
}

static bool take(bool * undecided, bool fits) {
    bool taken = *undecided & fits;
    *undecided &= !fits;
    return taken;
}

static struct paths dispatch(int arch, const struct sp_tensor * a, const struct sp_tensor * b) {
    struct paths paths = {0};
    int64_t columns = b->ne[1];
    // With no real buffers, a view of a computed tensor counts as lying in a COMPUTE buffer.
    bool needs_padding = a->type.quantized && a->parent && !sp_tensor_has_op(a->parent, "NONE") && a->ne[0] % 512 != 0;
    bool undecided = !needs_padding & TYPE_IS(b, "f32");
    bool forced = !undecided;
    if (is_float(a)) {
        paths.mmvf = take(&undecided, fits_mmvf(arch, a, columns));
        if (TYPE_IS(a, "f32")) {
            paths.mmvf_swapped =
                take(&undecided, (a->ne[1] == 1) & (columns > 8) & sp_tensor_has_rank(b, 2) &
                                     sp_tensor_is_contiguous(a) & sp_tensor_is_contiguous(b) & fits_mmvf(arch, b, 1));
        }
        paths.mmf = take(&undecided, fits_mmf(arch, a, columns));
    } else {
        paths.mmvq = take(&undecided, columns <= 8);
        bool listed = arch >= DP4A && !TYPE_IS(a, "iq1_m", "q8_K");
        paths.mmq = take(&undecided, listed & ((arch >= TURING) | (arch < VOLTA) | (columns < 64)));
    }
    paths.cublas = forced | undecided;
    return paths;
}

static bool check_mmvf(const struct sp_check * check, bool runs, const struct sp_tensor * matrix,
                       const struct sp_tensor * vector) {
    bool aligned = (matrix->offset % (2 * matrix->type.size) == 0) & (vector->offset % 8 == 0) &
                   sp_tensor_strides_align(vector, 2, 8);
    return SP_REQUIRE(check, sp_implies(runs, vector->nb[1] % 8 == 0), CUDA_MMVF_STRIDE,
                      "CUDA's matrix-vector kernel needs an even row stride, even for one row", {"matrix", matrix},
                      {"vector", vector}) &&
           SP_REQUIRE(check, sp_implies(runs, aligned), CUDA_MMVF_STRIDE,
                      "CUDA's matrix-vector kernel reads pairs, and an offset or batch stride is odd",
                      {"matrix", matrix}, {"vector", vector});
}

static bool check_mmf(const struct sp_check * check, bool runs, const struct sp_tensor * a,
                      const struct sp_tensor * b) {
    bool aligned = b->nb[1] % 8 == 0;
    if (a->type.size == 2) {
        // The stride is halved with rounding down, so one stray element goes unnoticed while there is one column.
        aligned = (a->nb[1] % 8 == 0) & ((b->nb[1] % 16 == 0) | ((b->nb[1] % 16 == 4) & (b->ne[1] == 1)));
    }
    return SP_REQUIRE(
        check, sp_implies(runs, aligned), CUDA_MMF_STRIDE,
        "CUDA's small-batch kernel needs row strides that are multiples of 8 bytes (16 for b with a 16-bit a)",
        {"a", a}, {"b", b});
}

static bool check_quantized(const struct sp_check * check, struct paths paths, const struct sp_tensor * a,
                            const struct sp_tensor * b) {
    bool few_batches = sp_multiply_add((uint64_t) b->ne[2], (uint64_t) b->ne[3], 0) <= SP_CUDA_GRID_LIMIT;
    return SP_REQUIRE(check, sp_implies(paths.mmq, (b->offset % 16 == 0) & sp_tensor_strides_align(b, 1, 16)),
                      CUDA_MMQ_STRIDE,
                      "CUDA's quantized kernel needs b's offset and strides to be multiples of 16 bytes", {"a", a},
                      {"b", b}) &&
           SP_REQUIRE(check, sp_implies(paths.mmvq | paths.mmq, few_batches), CUDA_GRID_LIMIT,
                      "ne2 * ne3 of b becomes a CUDA grid axis, which ends at 65535", {"a", a}, {"b", b});
}

static const char * compute_type(int arch, const struct sp_tensor * node) {
    enum { PRECISION_F32 = 10 };
    const struct sp_tensor * a = node->sources[0];
    bool half = a->type.quantized || TYPE_IS(a, "f16");
    bool fast_half = arch >= 60 && arch != DP4A;
    if (node->op_params[0] == PRECISION_F32 || (half && !fast_half)) {
        return "f32";
    }
    return half ? "f16" : a->type.name;
}

static bool check_cublas_operand(const struct sp_check * check, bool runs, const struct sp_tensor * node, int index) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1], *operand = node->sources[index];
    bool gathered = !sp_tensor_has_type(operand, compute_type(check->target->cuda_arch, node)) &&
                    !sp_tensor_is_contiguously_allocated(operand);
    bool can_gather = is_float(operand) || TYPE_IS(operand, "q1_0", "q2_0", "q4_0", "q4_1", "q5_0", "q5_1", "q8_0");
    uint64_t leading = sp_multiply_add(operand->nb[1] / operand->type.size, (uint64_t) operand->type.block, 0);
    bool fits = (operand->ne[0] <= INT32_MAX) & (operand->ne[1] <= INT32_MAX) & (gathered | (leading <= INT32_MAX));
    return SP_REQUIRE(check, sp_implies(runs & gathered, can_gather), CUBLAS_CONVERSION,
                      "ggml cannot convert a view with gaps of this type for cuBLAS", {"a", a}, {"b", b}) &&
           SP_REQUIRE(check, sp_implies(runs & !gathered, leading >= (uint64_t) operand->ne[0]),
                      CUBLAS_LEADING_DIMENSION,
                      index ? "b's row stride gives cuBLAS a leading dimension below k"
                            : "a's row stride gives cuBLAS a leading dimension below k",
                      {"a", a}, {"b", b}) &&
           SP_REQUIRE(check, sp_implies(runs, fits), CUBLAS_SIZE,
                      "a size or leading dimension does not fit cuBLAS's 32 bits", {"a", a}, {"b", b});
}

bool sp_check_cuda_mul_mat(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    if (!is_supported(a, b)) {
        return true;
    }
    struct paths paths = dispatch(check->target->cuda_arch, a, b);
    return check_mmvf(check, paths.mmvf, a, b) && check_mmvf(check, paths.mmvf_swapped, b, a) &&
           check_mmf(check, paths.mmf, a, b) && sp_check_cuda_grid(check, paths.mmvf | paths.mmf, node) &&
           check_quantized(check, paths, a, b) && check_cublas_operand(check, paths.cublas, node, 0) &&
           check_cublas_operand(check, paths.cublas, node, 1);
}
