#include "rules/cuda.h"

bool sp_check_cuda_grid(const struct sp_check * check, bool runs, const struct sp_tensor * node) {
    bool fits = (node->ne[2] <= SP_CUDA_GRID_LIMIT) & (node->ne[3] <= SP_CUDA_GRID_LIMIT);
    return SP_REQUIRE(check, sp_implies(runs, fits), CUDA_GRID_LIMIT,
                      "dimension 2 or 3 becomes a CUDA grid axis, which ends at 65535", {"result", node});
}

bool sp_check_cuda_norm(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_check_cuda_grid(check, sp_tensor_has_contiguous_rows(node->sources[0]), node);
}

bool sp_check_cuda_soft_max(const struct sp_check * check, const struct sp_tensor * node) {
    return sp_check_cuda_grid(check, true, node);
}

bool sp_check_cuda_concat(const struct sp_check * check, const struct sp_tensor * node) {
    int tested = check->target->has[SP_CHANGE_CONCAT_TAKES_GAPS] && node->op_params[0] != 3 ? 3 : SP_DIMS;
    bool fast = sp_tensor_is_packed(node->sources[0], 0, tested) & sp_tensor_is_packed(node->sources[1], 0, tested);
    return node->type.quantized || sp_check_cuda_grid(check, !fast, node);
}

static bool check_sequences(const struct sp_check * check, bool runs, const struct sp_tensor * input) {
    return SP_REQUIRE(check, sp_implies(runs, input->ne[3] <= SP_CUDA_GRID_LIMIT), CUDA_GRID_LIMIT,
                      "the number of sequences becomes a CUDA grid axis, which ends at 65535", {"input", input});
}

bool sp_check_cuda_flash_attention(const struct sp_check * check, const struct sp_tensor * node) {
    static const int64_t head_sizes[] = {40, 64, 72, 80, 96, 112, 128, 256};
    const struct sp_tensor *k = node->sources[1], *v = node->sources[2], *mask = node->sources[3];
    bool runs = false;
    for (unsigned i = 0; i < sizeof head_sizes / sizeof *head_sizes; i++) {
        runs |= k->ne[0] == head_sizes[i];
    }
    runs &= (k->ne[0] == v->ne[0]) & sp_tensor_has_type(k, v->type.name) & (!mask || mask->ne[2] == 1);
    return check_sequences(check, runs, node->sources[0]);
}

bool sp_check_cuda_ssm_scan(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *state = node->sources[0], *x = node->sources[1], *decay = node->sources[3];
    bool mamba2 = (decay->ne[0] == 1) & ((state->ne[0] == 128) | (state->ne[0] == 256)) & (state->ne[1] % 16 == 0);
    return check_sequences(check, mamba2, x);
}
