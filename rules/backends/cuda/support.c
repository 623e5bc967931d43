// The parts of CUDA's supports_op that the table cannot say.
#include "rules/backends/cuda/cuda.h"

#define LEGACY_QUANTS "q4_0", "q4_1", "q5_0", "q5_1", "q8_0"

bool sp_cuda_takes_nothing(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    (void) node;
    return false;
}

static bool is_ternary_or_internal(const struct sp_tensor * tensor) {
    return SP_TYPE_IS(tensor, "q8_1", "tq1_0", "tq2_0");
}

bool sp_cuda_takes_mul_mat(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    return (sp_tensor_is_a(a, SP_FLOATS) || (a->type.quantized && !is_ternary_or_internal(a))) &&
           (!sp_tensor_is_a(b, SP_F16) || sp_tensor_is_a(a, SP_F16));
}

bool sp_cuda_takes_copy(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    const struct sp_tensor * from = node->sources[0];
    if (!sp_tensor_has_op(node, "CPY")) {
        return sp_tensor_has_op(node, "CONT") || !sp_tensor_is_a(from, SP_I16 | SP_I32);
    }
    if ((sp_tensor_is_a(from, SP_FLOATS) && sp_tensor_is_a(node, SP_FLOATS)) ||
        (sp_tensor_is_a(from, SP_F32 | SP_I32) && sp_tensor_is_a(node, SP_F32 | SP_I32))) {
        return true;
    }
    if (sp_tensor_has_type(from, node->type.name)) {
        return sp_tensor_is_contiguous(from) & sp_tensor_is_contiguous(node);
    }
    return sp_tensor_is_a(from, SP_F32) ? SP_TYPE_IS(node, LEGACY_QUANTS, "iq4_nl")
                                        : sp_tensor_is_a(node, SP_F32) && SP_TYPE_IS(from, LEGACY_QUANTS);
}

bool sp_cuda_takes_get_rows(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * table = node->sources[0];
    if (!table->type.quantized) {
        return sp_tensor_is_a(table, SP_FLOATS | SP_I32);
    }
    if (!sp_target_has(check->target, SP_CHANGE_GET_ROWS_TAKES_K_QUANTS)) {
        return SP_TYPE_IS(table, LEGACY_QUANTS, "q1_0", "q2_0");
    }
    return SP_TYPE_IS(table, "iq4_nl", "mxfp4") ? table->ne[0] % 256 == 0
                                                : !is_ternary_or_internal(table) && !SP_TYPE_IS(table, "q8_K", "nvfp4");
}

bool sp_cuda_takes_set_rows(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    if (sp_tensor_is_a(node->sources[0], SP_F16)) {
        return sp_tensor_is_a(node, SP_F16);
    }
    return sp_tensor_is_a(node, SP_FLOATS) || SP_TYPE_IS(node, LEGACY_QUANTS, "iq4_nl");
}

bool sp_cuda_concat_is_fast(const struct sp_target * target, const struct sp_tensor * node) {
    int tested = sp_target_has(target, SP_CHANGE_CONCAT_TAKES_GAPS) && node->op_params[0] != 3 ? 3 : SP_DIMS;
    return sp_tensor_is_packed(node->sources[0], 0, tested) & sp_tensor_is_packed(node->sources[1], 0, tested);
}

bool sp_cuda_takes_concat(const struct sp_check * check, const struct sp_tensor * node) {
    if (!sp_target_has(check->target, SP_CHANGE_CONCAT_TAKES_SCALARS)) {
        return !sp_tensor_is_a(node, SP_I16 | SP_I32);
    }
    return !node->type.quantized || (sp_target_has(check->target, SP_CHANGE_CONCAT_COUNTS_BLOCKS) &&
                                     sp_cuda_concat_is_fast(check->target, node));
}

bool sp_cuda_attention_groups_heads(const struct sp_tensor * node) {
    const struct sp_tensor *q = node->sources[0], *k = node->sources[1];
    if (!node->sources[3] || sp_float_param(node, 1) != 0 || k->ne[2] == 0) {
        return false;
    }
    bool takes = (q->ne[2] / k->ne[2] >= 2) & (k->ne[1] % 256 == 0);
    for (int i = 0; i < 4; i++) {
        const struct sp_tensor * input = node->sources[i];
        takes &=
            input->type.quantized || (input->nb[1] % 16 == 0) & (input->nb[2] % 16 == 0) & (input->nb[3] % 16 == 0);
    }
    return takes;
}

bool sp_cuda_takes_flash_attention(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    static const struct {
        int64_t k, v, group; // only the tensor-core kernel has the heads with a group
    } heads[] = {{128, 128, 0}, {64, 64, 0},   {256, 256, 0}, {40, 40, 0},    {72, 72, 0},   {80, 80, 0},
                 {96, 96, 0},   {112, 112, 0}, {192, 128, 8}, {320, 256, 32}, {512, 512, 1}, {576, 512, 1}};
    const struct sp_tensor *k = node->sources[1], *v = node->sources[2], *mask = node->sources[3];
    if (!sp_tensor_has_type(k, v->type.name) || !(sp_tensor_is_a(k, SP_FLOATS) || SP_TYPE_IS(k, "q4_0", "q8_0")) ||
        (mask && mask->ne[2] != 1)) {
        return false;
    }
    for (size_t i = 0; i < sizeof heads / sizeof *heads; i++) {
        if ((k->ne[0] == heads[i].k) & (v->ne[0] == heads[i].v)) {
            return !heads[i].group ||
                   (sp_cuda_attention_groups_heads(node) && node->sources[0]->ne[2] / k->ne[2] % heads[i].group == 0);
        }
    }
    return false;
}

bool sp_cuda_takes_ssm_conv(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    return node->sources[0]->ne[1] % 128 == 0;
}

bool sp_cuda_takes_ssm_scan(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    const int64_t * state = node->sources[0]->ne;
    if (!node->sources[6]) { // the form before Mamba-2
        return true;
    }
    if (node->sources[3]->ne[0] == 1) { // Mamba-2
        return ((state[0] == 128) | (state[0] == 256)) & (state[1] % 16 == 0);
    }
    return (state[0] == 16) & (state[1] == 1) & (state[2] % 128 == 0) & (node->sources[4]->ne[1] == 1) &
           (node->op_params[0] <= 1);
}

bool sp_cuda_takes_indexer(const struct sp_check * check, const struct sp_tensor * node) {
    (void) check;
    const struct sp_tensor *q = node->sources[0], *k = node->sources[1];
    bool takes = (q->ne[0] == 128) & ((q->ne[1] == 32) | (q->ne[1] == 64));
    for (int i = 1; i < SP_DIMS; i++) {
        takes &= (q->nb[i] % 16 == 0) & (k->type.quantized | (k->nb[i] % 16 == 0));
    }
    return (sp_tensor_is_a(k, SP_FLOATS) || SP_TYPE_IS(k, LEGACY_QUANTS)) && takes;
}
