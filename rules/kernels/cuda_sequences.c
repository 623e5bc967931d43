// CUDA's kernels for attention and recurrence.
#include "rules/kernels/cuda.h"

static bool check_sequence_count(const struct sp_check * check, bool runs, const struct sp_tensor * input) {
    return SP_REQUIRE(check, sp_implies(runs, input->ne[3] <= SP_CUDA_GRID_LIMIT), CUDA_GRID_LIMIT,
                      "the number of sequences becomes a CUDA grid axis, which ends at 65535", {"input", input});
}

// Two queries or fewer may go to the vector kernel, which reads quantized data as it is.
static bool check_cache(const struct sp_check * check, const struct sp_tensor * q, const struct sp_tensor * cache) {
    if (sp_tensor_is_a(cache, SP_F16)) {
        return SP_REQUIRE(
            check, (cache->offset % 4 == 0) & sp_tensor_strides_align(cache, 1, 8), CUDA_ALIGNMENT,
            "flash attention reads several keys or values at a time, and an offset or stride is not aligned",
            {"cache", cache});
    }
    return sp_target_has(check->target, SP_CHANGE_GATHER_LOOPS_OVER_ROWS) ||
           sp_cuda_gather(check, (q->ne[1] > 2) & !sp_tensor_is_contiguously_allocated(cache), cache);
}

static bool check_mask(const struct sp_check * check, const struct sp_tensor * q, const struct sp_tensor * mask) {
    enum { LARGEST_TILE = 64, TURING = 75 };
    if (!sp_target_has(check->target, SP_CHANGE_MASK_OFFSET_IS_64_BIT) && check->target->cuda_arch >= TURING &&
        !SP_REQUIRE(check, sp_multiply_add((uint64_t) q->ne[1] - 1, mask->nb[1], 0) < mask->type.size << 31,
                    CUDA_INDEX_WIDTH, "before 2026-05-28, flash attention finds a row of its mask in 32 bits", {"q", q},
                    {"mask", mask})) {
        return false;
    }
    if (sp_target_has(check->target, SP_CHANGE_MASK_SCAN_IS_64_BIT)) {
        return true;
    }
    bool scans = (mask->ne[0] % 256 == 0) & ((q->ne[1] >= 1024) | (q->ne[3] > 1));
    uint64_t last_tile = sp_multiply_add((uint64_t) (q->ne[1] - 1) / LARGEST_TILE * LARGEST_TILE, mask->nb[1],
                                         sp_multiply_add((uint64_t) mask->ne[3] - 1, mask->nb[3], 0));
    return SP_REQUIRE(check, sp_implies(scans, last_tile < mask->type.size << 32), CUDA_INDEX_WIDTH,
                      "before 2026-06-30, flash attention scans its mask with 32-bit offsets", {"q", q},
                      {"mask", mask});
}

bool sp_cuda_flash_attention(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *q = node->sources[0], *mask = node->sources[3];
    return sp_cpu_flash_attention(check, node) && check_sequence_count(check, true, q) &&
           check_cache(check, q, node->sources[1]) && check_cache(check, q, node->sources[2]) &&
           (!mask || check_mask(check, q, mask));
}

bool sp_cuda_ssm_scan(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *state = node->sources[0], *x = node->sources[1];
    return check_sequence_count(check, node->sources[3]->ne[0] == 1, x) &&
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
