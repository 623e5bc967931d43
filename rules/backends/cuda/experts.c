// mul_mat_id: three kernels that read the ids themselves, and a loop over the experts for all else.
#include "rules/backends/cuda/mul_mat.h"

static int64_t shared_memory_of(int arch) {
    enum { KIB = 1024 };
    if (arch < SP_AMPERE) {
        return (int64_t) (arch < SP_VOLTA ? 48 : arch == SP_TURING ? 64 : 96) * KIB;
    }
    return (int64_t) (arch == SP_AMPERE || arch == 87 ? 163 : arch >= 90 && arch < 120 ? 227 : 99) * KIB;
}

static int64_t most_for_vectors(int arch, const struct sp_tensor * experts) {
    if (arch == SP_VOLTA || arch >= SP_ADA) {
        return 8;
    }
    if (arch >= SP_TURING) {
        return SP_TYPE_IS(experts, "q3_K")                                ? 5
               : SP_TYPE_IS(experts, "iq3_s")                             ? 6
               : SP_TYPE_IS(experts, "iq2_s", "iq3_xxs", "mxfp4", "q2_K") ? 7
                                                                          : 8;
    }
    return SP_TYPE_IS(experts, "iq2_s", "iq3_s", "iq3_xxs", "mxfp4", "nvfp4", "q2_K", "q3_K", "q6_K", "q8_0") ? 4
           : SP_TYPE_IS(experts, "iq2_xs", "iq2_xxs", "iq4_xs", "q4_K", "q5_K")                               ? 5
           : SP_TYPE_IS(experts, "iq1_s", "iq1_m", "iq4_nl", "q4_0", "q4_1", "q5_0", "q5_1")                  ? 6
                                                                                                              : 8;
}

// For one token and short rows, a block writes four rows, and tests them against all the experts' rows together.
static bool check_mmvq(const struct sp_check * check, bool runs, const struct sp_tensor * node) {
    const struct sp_tensor * experts = node->sources[0];
    if (experts->ne[1] % 4 == 0 || !sp_target_has(check->target, SP_CHANGE_MMVQ_TAKES_FOUR_ROWS) ||
        SP_TYPE_IS(experts, "iq3_xxs", "iq3_s")) {
        return true;
    }
    int64_t long_row = SP_TYPE_IS(experts, "q8_0", "q6_K")                                             ? 1024
                       : SP_TYPE_IS(experts, "iq1_s", "iq1_m", "iq2_xxs", "iq2_xs", "iq2_s", "iq4_xs") ? 4096
                                                                                                       : 2048;
    return SP_REQUIRE_SILENTLY(check, !(runs & (node->ne[2] == 1) & (node->ne[1] > 1) & (experts->ne[0] < long_row)),
                               CUDA_LAYOUT, "CUDA's quantized kernel writes an expert's rows four at a time",
                               {"experts", experts}, {"result", node});
}

// Both count b's rows in strides of dimension 1.
static bool check_row_numbers(const struct sp_check * check, bool divides, bool sorts, const struct sp_tensor * b) {
    return SP_REQUIRE(check, sp_implies(divides, sp_divides((int64_t) b->nb[1], (int64_t) b->nb[2])), CUDA_LAYOUT,
                      "the stride of b's tokens must be a multiple of its row stride", {"b", b}) &&
           SP_REQUIRE(check, sp_implies(sorts, (b->nb[1] != 0) & (b->nb[2] >= b->nb[1])), CUDA_LAYOUT,
                      "the stride of b's tokens must be at least its row stride", {"b", b}) &&
           SP_REQUIRE_SILENTLY(check, sp_implies(sorts, b->nb[2] >= (uint64_t) b->ne[1] * b->nb[1]), CUDA_LAYOUT,
                               "the rows of b's tokens must not interleave", {"b", b});
}

// Each expert is multiplied with packed copies of the rows that chose it, so the ids decide which kernel runs.
static bool check_loop(const struct sp_check * check, bool runs, const struct sp_tensor * node) {
    const struct sp_tensor *experts = node->sources[0], *b = node->sources[1];
    struct sp_tensor one = *experts;
    one.ne[2] = 1;
    one.nb[3] = one.nb[2];
    bool is_full = sp_tensor_is_a(experts, SP_F32),
         is_short = !experts->type.quantized & (experts->nb[1] < sp_row_size(experts->type, experts->ne[0]));
    bool may_be_vector = is_full && sp_cuda_fits_mmvf(check->target, &one, 1),
         is_vector = is_full && sp_cuda_fits_mmvf(check->target, &one, b->ne[2]);
    bool may_swap = is_full & (experts->ne[1] == 1) & (experts->ne[0] % 2 == 0) & (b->ne[2] > 8);
    bool is_paired = sp_tensor_is_aligned(experts, 2, 8) & sp_implies(may_swap, experts->nb[1] % 8 == 0);
    static const char short_rows[] = "the experts' row stride gives cuBLAS a leading dimension below k";
    static const char odd_start[] = "CUDA's matrix-vector kernel reads pairs, and an expert starts at an odd element";
    return SP_REQUIRE(check, !(runs & is_short & !may_be_vector & !may_swap), CUBLAS_LEADING_DIMENSION, short_rows,
                      {"experts", experts}) &&
           SP_REQUIRE(check, sp_implies(runs & is_vector, experts->offset % 8 == 0), CUDA_MMVF_STRIDE, odd_start,
                      {"experts", experts}) &&
           SP_REQUIRE_FOR_SAFETY(check, !(runs & is_short & !is_vector), CUBLAS_LEADING_DIMENSION, short_rows,
                                 {"experts", experts}) &&
           SP_REQUIRE_FOR_SAFETY(check, sp_implies(runs & (may_be_vector | may_swap), is_paired), CUDA_MMVF_STRIDE,
                                 odd_start, {"experts", experts}) &&
           SP_REQUIRE_SILENTLY(check, sp_implies(runs & (b->ne[2] > 1), b->nb[2] == (uint64_t) b->ne[1] * b->nb[1]),
                               CUDA_LAYOUT, "CUDA takes b's tokens to follow each other at its row stride", {"b", b});
}

bool sp_cuda_mul_mat_id(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *experts = node->sources[0], *b = node->sources[1], *ids = node->sources[2];
    if (!sp_target_has(check->target, SP_CHANGE_GET_ROWS_USES_GRID_X)) {
        return SP_REQUIRE(check, sp_tensor_elements(ids) <= SP_CUDA_GRID_LIMIT, CUDA_GRID_LIMIT,
                          "before 2025-05-09, tokens times experts used becomes a CUDA grid axis, which ends at 65535",
                          {"ids", ids});
    }
    int64_t n_tokens = b->ne[2];
    int arch = check->target->cuda_arch;
    bool is_quantized = experts->type.quantized,
         has_kernels = is_quantized && arch >= SP_DP4A && !SP_TYPE_IS(experts, "iq1_m", "q8_K");
    bool mmvq = is_quantized & (n_tokens <= most_for_vectors(arch, experts)),
         mmq = has_kernels & !mmvq & ((arch < SP_VOLTA || arch >= SP_TURING) | (n_tokens < 64));
    bool mmf = !is_quantized && sp_cuda_fits_mmf(check->target, experts, 1) &
                                    ((n_tokens <= 128) | ((experts->ne[1] <= 1024) & (n_tokens <= 512)));
    bool loops = !(mmvq | mmq | mmf);
    return SP_REQUIRE(check, loops | (ids->nb[0] == ids->type.size), CUDA_LAYOUT,
                      "the kernel needs nb0 to be the size of one element", {"ids", ids}) &&
           SP_REQUIRE(check, loops | (b->nb[0] == b->type.size), CUDA_LAYOUT,
                      "the kernel needs nb0 to be the size of one element", {"b", b}) &&
           SP_REQUIRE(check, !has_kernels || !sp_cuda_needs_padding(experts), CUDA_LAYOUT,
                      "CUDA cannot pad experts that are a view of a computed tensor", {"experts", experts}) &&
           check_row_numbers(check, mmq | loops, mmf & (n_tokens > 16), b) && check_mmvq(check, mmvq, node) &&
           SP_REQUIRE(check, sp_implies(mmf, experts->ne[2] <= SP_CUDA_GRID_LIMIT), CUDA_GRID_LIMIT,
                      "the experts become a CUDA grid axis, which ends at 65535", {"experts", experts}) &&
           (is_quantized ? sp_cuda_mmq_reads(check, mmq, experts, b) : sp_cuda_mmf(check, mmf, experts, b, 2)) &&
           check_loop(check, loops, node) &&
           SP_REQUIRE(
               check, sp_implies(mmq, (ids->ne[0] < 1024) & (4 * n_tokens <= shared_memory_of(arch))), CUDA_SIZE_LIMIT,
               "CUDA sorts the ids in shared memory, at 4 bytes a token and with fewer than 1024 experts for each",
               {"ids", ids});
}
