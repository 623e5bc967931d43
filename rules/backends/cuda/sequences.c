// CUDA's kernels for attention and recurrence.
#include "rules/backends/cuda/cuda.h"

static bool check_sequence_count(const struct sp_check * check, bool runs, const struct sp_tensor * input) {
    return SP_REQUIRE(check, sp_implies(runs, input->ne[3] <= SP_CUDA_GRID_LIMIT), CUDA_GRID_LIMIT,
                      "the number of sequences becomes a CUDA grid axis, which ends at 65535", {"input", input});
}

// Neither is the tile kernel.
struct attention_kernel {
    bool vector, tensor_cores;
};

static struct attention_kernel choose_attention(int arch, const struct sp_tensor * node) {
    const struct sp_tensor *q = node->sources[0], *k = node->sources[1];
    bool is_alone = (q->ne[1] == 1) & !sp_cuda_attention_groups_heads(node);
    bool is_few = k->type.quantized ? q->ne[1] <= (arch >= SP_ADA || arch < SP_TURING ? 2 : 1)
                                    : (arch >= SP_ADA) & (q->ne[1] == 1) & (q->ne[3] == 1) &
                                          ((q->ne[2] <= 4 * k->ne[2]) | (k->ne[1] < 8192));
    bool vector =
        (q->ne[0] <= 256) & (q->ne[0] % 64 == 0) & (q->ne[0] != 192) & (k->ne[1] % 256 == 0) & (is_alone | is_few);
    return (struct attention_kernel) {vector, !vector & (arch >= SP_TURING) & (q->ne[0] != 40) & (q->ne[0] != 72)};
}

static const char unaligned[] =
    "flash attention reads several elements at a time, and an offset or stride is not aligned";

// All but f16 is converted first, except that the vector kernel reads bf16 and quantized data as they are.
static bool check_cache(const struct sp_check * check, struct attention_kernel kernel, const struct sp_tensor * cache) {
    if (sp_tensor_is_a(cache, SP_F16)) {
        bool by_16 = sp_tensor_is_aligned(cache, 1, 16), is_rounded = !kernel.vector & (cache->nb[1] % 16 < 4);
        return SP_REQUIRE(check, by_16 | (is_rounded & sp_tensor_is_aligned(cache, 2, 16)), CUDA_ALIGNMENT, unaligned,
                          {"cache", cache});
    }
    bool converts = !kernel.vector | sp_tensor_is_a(cache, SP_F32),
         is_gapless = sp_tensor_is_contiguously_allocated(cache);
    return SP_REQUIRE(check, cache->type.quantized || converts | sp_tensor_is_aligned(cache, 1, 16), CUDA_ALIGNMENT,
                      unaligned, {"cache", cache}) &&
           sp_cuda_halve(check, converts & is_gapless, cache) && sp_cuda_gather(check, converts & !is_gapless, cache);
}

// The tensor-core kernel rounds the stride of the queries down, so it does not fault on that.
static bool check_queries(const struct sp_check * check, struct attention_kernel kernel,
                          const struct sp_tensor * node) {
    const struct sp_tensor * q = node->sources[0];
    bool by_16 = sp_tensor_is_aligned(q, 1, 16), by_8 = sp_tensor_is_aligned(q, 1, 8),
         tiles = !kernel.vector & !kernel.tensor_cores;
    return SP_REQUIRE(check,
                      sp_implies(kernel.vector & !node->sources[1]->type.quantized, by_16) &
                          sp_implies(tiles, by_16 | (by_8 & (q->ne[0] <= 64))) &
                          sp_implies(kernel.tensor_cores, sp_tensor_is_aligned(q, 2, 8)),
                      CUDA_ALIGNMENT, unaligned, {"q", q});
}

// These come last, since a fault on any other operand ends the kernel.
static bool check_rounded_strides(const struct sp_check * check, struct attention_kernel kernel,
                                  const struct sp_tensor * node) {
    const struct sp_tensor * q = node->sources[0];
    bool holds = SP_REQUIRE_SILENTLY(check, sp_implies(kernel.tensor_cores, sp_tensor_is_aligned(q, 1, 8)),
                                     CUDA_ALIGNMENT, unaligned, {"q", q});
    for (int i = 1; holds && i <= 2; i++) {
        const struct sp_tensor * cache = node->sources[i];
        holds = SP_REQUIRE_SILENTLY(check, !sp_tensor_is_a(cache, SP_F16) || sp_tensor_is_aligned(cache, 1, 16),
                                    CUDA_ALIGNMENT, unaligned, {"cache", cache});
    }
    return holds;
}

static bool check_mask(const struct sp_check * check, struct attention_kernel kernel, const struct sp_tensor * node) {
    enum { LARGEST_TILE = 64 };
    const struct sp_tensor *q = node->sources[0], *mask = node->sources[3];
    bool scans = (mask->ne[0] % 256 == 0) & ((q->ne[1] >= 1024) | (q->ne[3] > 1));
    bool takes_tiles = kernel.tensor_cores & sp_cuda_attention_groups_heads(node);
    if (!SP_REQUIRE(check,
                    sp_implies(scans | takes_tiles, mask->offset % 4 == 0) &
                        sp_implies(takes_tiles & (check->target->cuda_arch >= SP_AMPERE), mask->offset % 16 == 0),
                    CUDA_ALIGNMENT, unaligned, {"mask", mask})) {
        return false;
    }
    if (!sp_target_has(check->target, SP_CHANGE_MASK_OFFSET_IS_64_BIT) && check->target->cuda_arch >= SP_TURING &&
        !SP_REQUIRE(check, sp_multiply_add((uint64_t) q->ne[1] - 1, mask->nb[1], 0) < mask->type.size << 31,
                    CUDA_INDEX_WIDTH, "before 2026-05-28, flash attention finds a row of its mask in 32 bits", {"q", q},
                    {"mask", mask})) {
        return false;
    }
    if (sp_target_has(check->target, SP_CHANGE_MASK_SCAN_IS_64_BIT)) {
        return true;
    }
    uint64_t last_tile = sp_multiply_add((uint64_t) (q->ne[1] - 1) / LARGEST_TILE * LARGEST_TILE, mask->nb[1],
                                         sp_multiply_add((uint64_t) mask->ne[3] - 1, mask->nb[3], 0));
    return SP_REQUIRE(check, sp_implies(scans, last_tile < mask->type.size << 32), CUDA_INDEX_WIDTH,
                      "before 2026-06-30, flash attention scans its mask with 32-bit offsets", {"q", q},
                      {"mask", mask});
}

static bool check_group(const struct sp_check * check, struct attention_kernel kernel, const struct sp_tensor * node) {
    const struct sp_tensor *q = node->sources[0], *k = node->sources[1];
    return sp_target_has(check->target, SP_CHANGE_WIDE_HEADS_TAKE_PAIRS) ||
           SP_REQUIRE(check, sp_implies(kernel.tensor_cores & (q->ne[0] == 512), q->ne[2] > 2 * k->ne[2]),
                      CUDA_SIZE_LIMIT, "before 2026-06-30, CUDA has no kernel for heads of 512 in groups of two",
                      {"q", q}, {"k", k});
}

static bool check_launch(const struct sp_check * check, struct attention_kernel kernel, const struct sp_tensor * q) {
    bool fits = true;
    for (int i = 1; i < SP_DIMS; i++) {
        fits &= (q->ne[i] == 1) | (q->nb[i] <= INT32_MAX);
    }
    return SP_REQUIRE(check, sp_implies(kernel.vector, q->ne[2] * q->ne[3] <= SP_CUDA_GRID_LIMIT), CUDA_GRID_LIMIT,
                      "heads times sequences becomes a CUDA grid axis, which ends at 65535", {"q", q}) &&
           SP_REQUIRE_FOR_SAFETY(check, fits, CUDA_INDEX_WIDTH,
                                 "flash attention takes the strides of its queries in 32 bits", {"q", q});
}

bool sp_cuda_flash_attention(const struct sp_check * check, const struct sp_tensor * node) {
    struct attention_kernel kernel = choose_attention(check->target->cuda_arch, node);
    return sp_cpu_flash_attention(check, node) && check_sequence_count(check, true, node->sources[0]) &&
           check_group(check, kernel, node) && check_launch(check, kernel, node->sources[0]) &&
           check_cache(check, kernel, node->sources[1]) && check_cache(check, kernel, node->sources[2]) &&
           (!node->sources[3] || check_mask(check, kernel, node)) && check_queries(check, kernel, node) &&
           check_rounded_strides(check, kernel, node);
}

bool sp_cuda_ssm_scan(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *state = node->sources[0], *x = node->sources[1];
    return SP_REQUIRE(check, sp_implies(!node->sources[6], (state->ne[0] == 16) & (state->ne[1] % 128 == 0)),
                      KERNEL_ARGUMENT, "CUDA's first ssm_scan needs a state of 16, and channels in groups of 128",
                      {"state", state}) &&
           check_sequence_count(check, node->sources[3]->ne[0] == 1, x) &&
           SP_REQUIRE(check,
                      (state->nb[3] <= INT32_MAX) & (x->nb[2] <= INT32_MAX) & (x->nb[3] <= INT32_MAX) &
                          (node->sources[4]->nb[3] <= INT32_MAX) & (node->sources[5]->nb[3] <= INT32_MAX),
                      CUDA_SIZE_LIMIT, "ssm_scan's strides must be below 2 GiB", {"state", state}, {"x", x});
}

bool sp_cuda_linear_attention(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * first = node->sources[0];
    return sp_cpu_linear_attention(check, node) &&
           SP_REQUIRE(check, (first->ne[0] == 64) | (first->ne[0] == 128), KERNEL_ARGUMENT,
                      "CUDA's linear attention needs heads of 64 or 128", {"first", first});
}

bool sp_cuda_ssm_conv(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * kernel = node->sources[1];
    int64_t taps = kernel->ne[0];
    bool has_15 = sp_target_has(check->target, SP_CHANGE_SSM_CONV_TAKES_15);
    return sp_cpu_ssm_conv(check, node) &&
           SP_REQUIRE(check, ((taps >= 3) & (taps <= 5)) | (taps == 9) | (has_15 & (taps == 15)), CUDA_SIZE_LIMIT,
                      "CUDA's ssm_conv takes 3, 4, 5 or 9 taps, and from 2026-05-17 on 15", {"kernel", kernel}) &&
           sp_cuda_axis(check, node->ne[0], 128, node) && sp_cuda_axis(check, node->ne[1], 32, node);
}

bool sp_cuda_delta_net(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * v = node->sources[2];
    return SP_REQUIRE(check, (v->ne[0] == 16) | (v->ne[0] == 32) | (v->ne[0] == 64) | (v->ne[0] == 128),
                      CUDA_SIZE_LIMIT, "CUDA's gated_delta_net needs heads of 16, 32, 64 or 128", {"v", v}) &&
           check_sequence_count(check, true, v);
}
