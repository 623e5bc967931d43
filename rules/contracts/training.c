// Gradients, losses and optimiser steps.
#include "rules/contracts/building.h"

static struct sp_tensor * like(struct sp_call * call) {
    return sp_make_like(call, call->tensors[0]);
}

static struct sp_tensor * repeat_back(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_can_repeat(b, a), BROADCAST, "b does not repeat into the shape of a", {"a", a}, {"b", b});
    return sp_make_tensor(call, a->type, b->ne);
}

static struct sp_tensor * get_rows_back(struct sp_call * call) {
    const struct sp_tensor *rows = call->tensors[0], *ids = call->tensors[1], *table = call->tensors[2];
    SP_ASSERT(call,
              sp_tensor_has_rank(rows, 2) & sp_tensor_has_rank(ids, 1) & sp_tensor_has_rank(table, 2) &
                  (rows->ne[0] == table->ne[0]),
              OPERAND_SHAPE, "get_rows_back needs two matrices with equal rows, and a vector of ids", {"rows", rows},
              {"ids", ids}, {"table", table});
    SP_ASSERT(call, sp_tensor_is_a(ids, SP_I32), OPERAND_TYPE, "ids must be i32", {"ids", ids});
    return sp_make_tensor(call, sp_f32, table->ne);
}

// The shape is the second tensor's, or for variant 1, an array.
static struct sp_tensor * restore_shape(struct sp_call * call) {
    return sp_make_tensor(call, sp_f32, call->variant ? call->integers : call->tensors[1]->ne);
}

static struct sp_tensor * flash_attention_back(struct sp_call * call) {
    SP_ASSERT(call, false, ARGUMENT, "ggml does not implement the gradient of flash attention", {0});
    return NULL;
}

// Variant 1 counts equal elements.
static struct sp_tensor * compare(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_same_shape(a, b), OPERAND_SHAPE, "the operands differ in shape", {"a", a}, {"b", b});
    return sp_make_tensor(call, call->variant ? sp_i64 : a->type, SP_SHAPE(1, 1, 1, 1));
}

static struct sp_tensor * loss_back(struct sp_call * call) {
    const struct sp_tensor *gradient = call->tensors[0], *logits = call->tensors[1], *labels = call->tensors[2];
    SP_ASSERT(call, sp_tensor_has_rank(gradient, 0) & sp_tensor_same_shape(logits, labels), OPERAND_SHAPE,
              "a loss's gradient is one number, and its logits and labels have one shape", {"gradient", gradient},
              {"logits", logits}, {"labels", labels});
    return sp_make_like(call, logits);
}

// The last tensor holds as many settings as the variant says.
static struct sp_tensor * optimise(struct sp_call * call) {
    const struct sp_tensor * weights = call->tensors[0];
    SP_ASSERT(call, weights->is_parameter, ARGUMENT, "an optimiser step needs a tensor from ggml_set_param",
              {"weights", weights});
    int last = 1;
    for (; call->tensors[last + 1]; last++) {
        SP_ASSERT(call, sp_tensor_same_shape(weights, call->tensors[last]), OPERAND_SHAPE,
                  "gradients and moments have the shape of their weights", {"weights", weights},
                  {"operand", call->tensors[last]});
    }
    const struct sp_tensor * settings = call->tensors[last];
    SP_ASSERT(call, sp_tensor_is_a(settings, SP_F32), OPERAND_TYPE, "an optimiser's settings must be f32",
              {"settings", settings});
    SP_ASSERT(call, sp_tensor_elements(settings) == call->variant, ELEMENT_COUNT,
              "the optimiser takes another number of settings", {"settings", settings});
    return sp_make_alias(call, weights);
}

const struct sp_contract sp_training_contracts[] = {
    {"silu_back", "ctt", like, 0},
    {"rms_norm_back", "cttf", like, 0},
    {"soft_max_ext_back", "cttff", like, 0},
    {"repeat_back", "ctt", repeat_back, 0},
    {"get_rows_back", "cttt", get_rows_back, 0},
    {"pool_2d_back", "cttiiiiiff", restore_shape, 0},
    {"im2col_back", "cttaiiiiiib", restore_shape, 1},
    {"flash_attn_back", "cttttb", flash_attention_back, 0},
    {"cross_entropy_loss", "ctt", compare, 0},
    {"count_equal", "ctt", compare, 1},
    {"cross_entropy_loss_back", "cttt", loss_back, 0},
    {"opt_step_adamw", "cttttt", optimise, 7},
    {"opt_step_sgd", "cttt", optimise, 2},
    {0},
};
