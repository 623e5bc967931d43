// Arithmetic, activations and norms: operations that keep or broadcast a shape.
#include "rules/contracts/building.h"

static struct sp_tensor * like(struct sp_call * call) {
    return sp_make_like(call, call->tensors[0]);
}

static struct sp_tensor * activation(struct sp_call * call) {
    SP_ASSERT(call, sp_tensor_has_contiguous_rows(call->tensors[0]), OPERAND_LAYOUT,
              "an activation needs contiguous rows", {"a", call->tensors[0]});
    return like(call);
}

static struct sp_tensor * leaky_relu(struct sp_call * call) {
    call->in_place = call->integers[0] != 0;
    return like(call);
}

static struct sp_tensor * arithmetic(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_can_repeat(b, a), BROADCAST, "b does not repeat into the shape of a", {"a", a}, {"b", b});
    return like(call);
}

static struct sp_tensor * add_id(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1], *ids = call->tensors[2];
    SP_ASSERT(call, (a->ne[0] == b->ne[0]) & (a->ne[1] == ids->ne[0]) & (a->ne[2] == ids->ne[1]), OPERAND_SHAPE,
              "add_id needs equal rows and one id for each row of a", {"a", a}, {"b", b}, {"ids", ids});
    SP_ASSERT(call, sp_tensor_has_type(ids, "i32"), OPERAND_TYPE, "ids must be i32", {"ids", ids});
    return like(call);
}

static struct sp_tensor * scale(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call,
              (a->nb[0] == a->type.size) & (a->nb[2] == a->nb[1] * (uint64_t) a->ne[1]) &
                  (a->nb[3] == a->nb[2] * (uint64_t) a->ne[2]),
              OPERAND_LAYOUT, "the operation allows gaps between rows only", {"a", a});
    return like(call);
}

static struct sp_tensor * add_scalar(struct sp_call * call) {
    SP_ASSERT(call, sp_tensor_has_rank(call->tensors[1], 0), OPERAND_SHAPE, "add1 adds one number",
              {"b", call->tensors[1]});
    return scale(call);
}

static struct sp_tensor * add_cast(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, a->ne[0] == b->ne[0] && sp_tensor_can_repeat(b, a), BROADCAST,
              "b's rows do not repeat into the shape of a", {"a", a}, {"b", b});
    SP_ASSERT(call, sp_tensor_is_a(a, SP_F16 | SP_BF16 | SP_QUANTIZED), OPERAND_TYPE,
              "add_cast needs a 16-bit or quantized operand", {"a", a});
    return sp_make_tensor(call, call->type, a->ne);
}

static struct sp_tensor * repeat(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_can_repeat(a, b), BROADCAST, "a does not repeat into the shape of b", {"a", a}, {"b", b});
    return sp_make_tensor(call, a->type, b->ne);
}

static struct sp_tensor * repeat_4d(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    bool repeats = true;
    for (int i = 0; i < SP_DIMS && !sp_tensor_is_empty(a); i++) {
        repeats &= sp_divides(a->ne[i], call->integers[i]);
    }
    SP_ASSERT(call, repeats, BROADCAST, "a does not repeat into the new shape", {"a", a});
    return sp_make_tensor(call, a->type, call->integers);
}

static struct sp_tensor * glu(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_is_packed(a, 1, SP_DIMS) & (!b || sp_tensor_is_packed(b, 1, SP_DIMS)), OPERAND_LAYOUT,
              "a gated activation allows gaps between rows only", {"a", a}, {"b", b});
    if (!b) {
        return sp_make_tensor(call, a->type, SP_SHAPE(a->ne[0] / 2, a->ne[1], a->ne[2], a->ne[3]));
    }
    SP_ASSERT(call, sp_tensor_same_shape(a, b), OPERAND_SHAPE, "a gate and its input differ in shape", {"a", a},
              {"b", b});
    SP_ASSERT(call, sp_tensor_has_type(a, b->type.name), OPERAND_TYPE, "a gate and its input differ in type", {"a", a},
              {"b", b});
    return like(call);
}

// clang-format off
#define ACTIVATION(name) {name, "ct", activation, 0}
#define GLU(name) {name, "ct", glu, 0}, {name "_swapped", "ct", glu, 0}, {name "_split", "cto", glu, 0}

const struct sp_contract sp_elementwise_contracts[] = {
    {"add", "ctt", arithmetic, 0}, {"sub", "ctt", arithmetic, 0}, {"mul", "ctt", arithmetic, 0},
    {"div", "ctt", arithmetic, 0}, {"add_id", "cttt", add_id, 0},
    {"add1", "ctt", add_scalar, 0}, {"add_cast", "ctty", add_cast, 0}, {"xielu", "ctffff", like, 0},
    {"scale", "ctf", scale, 0}, {"scale_bias", "ctff", scale, 0},
    {"repeat", "ctt", repeat, 0}, {"repeat_4d", "ctllll", repeat_4d, 0},
    {"dup", "ct", like, 0}, {"dup_tensor", "ct", like, 0}, {"sqr", "ct", like, 0}, {"sqrt", "ct", like, 0},
    {"log", "ct", like, 0}, {"sin", "ct", like, 0}, {"cos", "ct", like, 0},
    {"norm", "ctf", like, 0}, {"rms_norm", "ctf", like, 0}, {"l2_norm", "ctf", like, 0},
    {"group_norm", "ctif", like, 0}, {"diag_mask_inf", "cti", like, 0}, {"diag_mask_zero", "cti", like, 0},
    {"leaky_relu", "ctfb", leaky_relu, 0},
    ACTIVATION("abs"), ACTIVATION("sgn"), ACTIVATION("neg"), ACTIVATION("step"), ACTIVATION("tanh"),
    ACTIVATION("elu"), ACTIVATION("relu"), ACTIVATION("sigmoid"), ACTIVATION("gelu"), ACTIVATION("gelu_erf"),
    ACTIVATION("gelu_quick"), ACTIVATION("silu"), ACTIVATION("hardswish"), ACTIVATION("hardsigmoid"),
    ACTIVATION("exp"), ACTIVATION("expm1"), ACTIVATION("softplus"), ACTIVATION("floor"), ACTIVATION("ceil"),
    ACTIVATION("round"), ACTIVATION("trunc"), {"unary", "cti", activation, 0},
    GLU("reglu"), GLU("geglu"), GLU("swiglu"), GLU("geglu_erf"), GLU("geglu_quick"),
    {"glu", "ctib", glu, 0}, {"glu_split", "ctoi", glu, 0}, {"swiglu_oai", "ctoff", glu, 0},
    {0},
};
// clang-format on
