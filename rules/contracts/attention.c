// Matrix products and the parts of attention.
#include "rules/contracts/building.h"

// Returns non-NULL if the operands fit; `refused` tells otherwise.
static const struct sp_tensor * multiplies(struct sp_call * call, const struct sp_tensor * a,
                                           const struct sp_tensor * b) {
    SP_ASSERT(call, a->ne[0] == b->ne[0], MUL_MAT_INNER, "mul_mat operands disagree in dimension 0", {"a", a},
              {"b", b});
    SP_ASSERT(call, sp_divides(a->ne[2], b->ne[2]) & sp_divides(a->ne[3], b->ne[3]), MUL_MAT_BROADCAST,
              "b's dimensions 2 and 3 are not multiples of a's", {"a", a}, {"b", b});
    return a;
}

struct sp_tensor * sp_make_mul_mat(struct sp_call * call, const struct sp_tensor * a, const struct sp_tensor * b) {
    if (!multiplies(call, a, b)) {
        return NULL;
    }
    SP_ASSERT(call, a->nb[0] <= a->nb[1], MUL_MAT_TRANSPOSED, "mul_mat's first operand is transposed", {"a", a});
    struct sp_tensor * result = sp_make_tensor(call, sp_f32, SP_SHAPE(a->ne[1], b->ne[1], b->ne[2], b->ne[3]));
    return sp_with_source(sp_with_source(result, 0, a), 1, b);
}

static struct sp_tensor * mul_mat(struct sp_call * call) {
    return sp_make_mul_mat(call, call->tensors[0], call->tensors[1]);
}

static struct sp_tensor * mul_mat_id(struct sp_call * call) {
    const struct sp_tensor *experts = call->tensors[0], *b = call->tensors[1], *ids = call->tensors[2];
    SP_ASSERT(call, experts->nb[0] <= experts->nb[1], MUL_MAT_TRANSPOSED, "the experts are transposed",
              {"experts", experts});
    SP_ASSERT(call, sp_tensor_has_type(ids, "i32"), OPERAND_TYPE, "ids must be i32", {"ids", ids});
    SP_ASSERT(call, experts->ne[0] == b->ne[0], MUL_MAT_INNER, "mul_mat_id operands disagree in dimension 0",
              {"experts", experts}, {"b", b});
    SP_ASSERT(call,
              sp_tensor_has_rank(experts, 3) & sp_tensor_has_rank(b, 3) & sp_tensor_has_rank(ids, 2) &
                  (ids->ne[1] == b->ne[2]) & sp_divides(b->ne[1], ids->ne[0]),
              OPERAND_SHAPE, "mul_mat_id needs one list of experts for each token", {"experts", experts}, {"b", b},
              {"ids", ids});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(experts->ne[1], ids->ne[0], b->ne[2], 1));
}

static const struct sp_tensor * masks(struct sp_call * call, const struct sp_tensor * a,
                                      const struct sp_tensor * mask) {
    if (!mask) {
        SP_ASSERT(call, !(call->floats[1] > 0), ARGUMENT, "an ALiBi bias needs a mask", {"input", a});
        return a;
    }
    SP_ASSERT(call, sp_tensor_is_contiguous(mask), OPERAND_LAYOUT, "a mask must be contiguous", {"mask", mask});
    SP_ASSERT(call, sp_divides(mask->ne[2], a->ne[2]) & sp_divides(mask->ne[3], a->ne[3]), BROADCAST,
              "the mask does not repeat over dimensions 2 and 3", {"input", a}, {"mask", mask});
    return a;
}

static struct sp_tensor * soft_max(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *mask = call->tensors[1];
    SP_ASSERT(call, sp_tensor_is_contiguous(a), OPERAND_LAYOUT, "soft_max needs a contiguous input", {"input", a});
    if (mask) {
        SP_ASSERT(call, sp_tensor_has_type(mask, "f16") | sp_tensor_has_type(mask, "f32"), OPERAND_TYPE,
                  "a mask must be f16 or f32", {"mask", mask});
        SP_ASSERT(call, (mask->ne[0] == a->ne[0]) & (mask->ne[1] >= a->ne[1]), OPERAND_SHAPE,
                  "the mask does not cover the input", {"input", a}, {"mask", mask});
    }
    return masks(call, a, mask) ? sp_make_like(call, a) : NULL;
}

static struct sp_tensor * flash_attention(struct sp_call * call) {
    const struct sp_tensor *q = call->tensors[0], *k = call->tensors[1], *v = call->tensors[2],
                           *mask = call->tensors[3];
    multiplies(call, k, q);
    SP_ASSERT(call, (q->ne[3] == k->ne[3]) & (q->ne[3] == v->ne[3]), OPERAND_SHAPE,
              "q, k and v differ in their number of streams", {"q", q}, {"k", k}, {"v", v});
    SP_ASSERT(call, !mask || sp_tensor_has_type(mask, "f16"), OPERAND_TYPE, "the mask must be f16", {"mask", mask});
    return masks(call, q, mask) ? sp_make_tensor(call, sp_f32, SP_SHAPE(v->ne[0], q->ne[2], q->ne[1], q->ne[3])) : NULL;
}

static struct sp_tensor * add_sinks(struct sp_call * call) {
    const struct sp_tensor *node = call->tensors[0], *sinks = call->tensors[1];
    if (sinks) {
        SP_ASSERT(call,
                  sp_tensor_has_op(node, call->variant ? "FLASH_ATTN_EXT" : "SOFT_MAX") &&
                      sp_tensor_has_type(sinks, "f32"),
                  OPERAND_TYPE, "sinks are f32, and belong to the operation that the function names", {"node", node},
                  {"sinks", sinks});
        SP_ASSERT(call, node->sources[0]->ne[2] == sinks->ne[0], OPERAND_SHAPE, "there must be one sink for each head",
                  {"input", node->sources[0]}, {"sinks", sinks});
    }
    return NULL;
}

static struct sp_tensor * rope(struct sp_call * call) {
    enum { RETIRED_MODE = 1, MULTI_SECTION_MODE = 8 };
    const struct sp_tensor *a = call->tensors[0], *positions = call->tensors[1], *factors = call->tensors[2];
    int64_t n_dims = call->integers[0], mode = call->integers[1];
    SP_ASSERT(call, !(mode & RETIRED_MODE), ARGUMENT, "rope mode 1 is not supported", {"a", a});
    SP_ASSERT(call, sp_tensor_has_type(positions, "i32") && (!factors || sp_tensor_has_type(factors, "f32")),
              OPERAND_TYPE, "rope needs i32 positions and f32 factors", {"positions", positions}, {"factors", factors});
    SP_ASSERT(call,
              sp_tensor_has_rank(positions, 1) & (positions->ne[0] == a->ne[2] * (mode & MULTI_SECTION_MODE ? 4 : 1)),
              OPERAND_SHAPE, "rope needs one position for each token, or four with sections", {"a", a},
              {"positions", positions});
    SP_ASSERT(call, !factors || factors->ne[0] >= n_dims / 2, OPERAND_SHAPE, "rope has too few frequency factors",
              {"factors", factors});
    sp_set_param(call, 1, n_dims);
    sp_set_param(call, 2, mode);
    return sp_make_like(call, a);
}

const struct sp_contract sp_attention_contracts[] = {
    {"mul_mat", "ctt", mul_mat, 0},
    {"mul_mat_id", "cttt", mul_mat_id, 0},
    {"soft_max", "ct", soft_max, 0},
    {"soft_max_ext", "ctoff", soft_max, 0},
    {"soft_max_add_sinks", "to", add_sinks, 0},
    {"flash_attn_ext", "ctttofff", flash_attention, 0},
    {"flash_attn_ext_add_sinks", "to", add_sinks, 1},
    {"rope", "cttii", rope, 0},
    {"rope_ext", "cttoiiiffffff", rope, 0},
    {"rope_custom", "cttiiiffffff", rope, 0},
    {"rope_ext_back", "cttoiiiffffff", rope, 0},
    {"rope_multi_back", "cttoisiiffffff", rope, 0},
    {"rope_multi", "cttoisiiffffff", rope, 0},
    {0},
};
