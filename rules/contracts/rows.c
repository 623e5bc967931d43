// Operations that gather, scatter, join, pad, reduce or sort rows.
#include "rules/contracts/building.h"

static struct sp_tensor * get_rows(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *ids = call->tensors[1];
    SP_ASSERT(call, (a->ne[2] == ids->ne[1]) & (a->ne[3] == ids->ne[2]) & (ids->ne[3] == 1), OPERAND_SHAPE,
              "get_rows needs one list of ids for each matrix", {"a", a}, {"ids", ids});
    SP_ASSERT(call, sp_tensor_has_type(ids, "i32"), OPERAND_TYPE, "ids must be i32", {"ids", ids});
    return sp_make_tensor(call, sp_tensor_has_type(a, "i32") ? sp_i32 : sp_f32,
                          SP_SHAPE(a->ne[0], ids->ne[0], ids->ne[1], ids->ne[2]));
}

static struct sp_tensor * set_rows(struct sp_call * call) {
    const struct sp_tensor *to = call->tensors[0], *rows = call->tensors[1], *ids = call->tensors[2];
    SP_ASSERT(call, (to->ne[0] == rows->ne[0]) & (to->ne[2] == rows->ne[2]) & (to->ne[3] == rows->ne[3]), OPERAND_SHAPE,
              "set_rows operands disagree outside dimension 1", {"destination", to}, {"rows", rows});
    SP_ASSERT(call,
              (rows->ne[1] == ids->ne[0]) & sp_divides(ids->ne[1], rows->ne[2]) & sp_divides(ids->ne[2], rows->ne[3]) &
                  (ids->ne[3] == 1),
              OPERAND_SHAPE, "set_rows needs one id for each row", {"rows", rows}, {"ids", ids});
    SP_ASSERT(call,
              (sp_tensor_has_type(rows, "f32") | sp_tensor_has_type(rows, "f16")) &
                  (sp_tensor_has_type(ids, "i32") | sp_tensor_has_type(ids, "i64")),
              OPERAND_TYPE, "set_rows needs float rows and integer ids", {"rows", rows}, {"ids", ids});
    SP_ASSERT(call, sp_tensor_has_contiguous_rows(to) & sp_tensor_has_contiguous_rows(rows), OPERAND_LAYOUT,
              "set_rows needs contiguous rows", {"destination", to}, {"rows", rows});
    return sp_make_alias(call, to);
}

static struct sp_tensor * concat(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    int64_t dimension = call->integers[0], ne[SP_DIMS];
    SP_ASSERT(call, dimension >= 0 && dimension < SP_DIMS, ARGUMENT, "concat's dimension must be 0 to 3", {0});
    SP_ASSERT(call, sp_tensor_has_type(a, b->type.name), OPERAND_TYPE, "concat operands differ in type", {"a", a},
              {"b", b});
    for (int i = 0; i < SP_DIMS; i++) {
        SP_ASSERT(call, i == dimension || a->ne[i] == b->ne[i], OPERAND_SHAPE,
                  "concat operands disagree in a dimension that is not joined", {"a", a}, {"b", b});
        ne[i] = a->ne[i] + (i == dimension ? b->ne[i] : 0);
    }
    return sp_make_tensor(call, a->type, ne);
}

// The variant is the number of paddings for each dimension.
static struct sp_tensor * pad(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    int64_t ne[SP_DIMS] = {a->ne[0], a->ne[1], a->ne[2], a->ne[3]};
    for (int i = 0; i < SP_DIMS * call->variant; i++) {
        ne[i / call->variant] += call->integers[i];
    }
    return sp_make_tensor(call, a->type, ne);
}

static struct sp_tensor * make_rows(struct sp_call * call, struct sp_type type, int64_t length) {
    const struct sp_tensor * a = call->tensors[0];
    return sp_make_tensor(call, type, SP_SHAPE(length, a->ne[1], a->ne[2], a->ne[3]));
}

static struct sp_tensor * sum(struct sp_call * call) {
    return sp_make_tensor(call, call->tensors[0]->type, SP_SHAPE(1, 1, 1, 1));
}

static struct sp_tensor * sum_rows(struct sp_call * call) {
    return make_rows(call, call->tensors[0]->type, 1);
}

static struct sp_tensor * mean(struct sp_call * call) {
    return make_rows(call, sp_f32, 1);
}

static struct sp_tensor * argsort(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, a->ne[0] <= INT32_MAX, OPERAND_SHAPE, "a row is too long for 32-bit ids", {"a", a});
    return make_rows(call, sp_i32, a->ne[0]);
}

// Variant 1 sorts whole rows and views their beginnings.
static struct sp_tensor * top_k(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    int64_t k = call->integers[0];
    SP_ASSERT(call, a->ne[0] >= k, OPERAND_SHAPE, "a row has fewer than k elements", {"a", a});
    if (!call->variant) {
        return make_rows(call, sp_i32, k);
    }
    const struct sp_tensor * sorted = argsort(call);
    struct sp_tensor * top = sorted ? sp_make_view(call, sorted, SP_SHAPE(k, a->ne[1], a->ne[2], a->ne[3]), 0) : NULL;
    for (int i = 1; top && i < SP_DIMS; i++) {
        top->nb[i] = sorted->nb[i];
    }
    return top;
}

static struct sp_tensor * argmax(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, sp_tensor_has_rank(a, 2) & (a->ne[0] <= INT32_MAX), OPERAND_SHAPE,
              "argmax needs a matrix whose rows can be indexed in 32 bits", {"a", a});
    return sp_make_tensor(call, sp_i32, SP_SHAPE(a->ne[1], 1, 1, 1));
}

const struct sp_contract sp_row_contracts[] = {
    {"get_rows", "ctt", get_rows, 0},
    {"set_rows", "cttt", set_rows, 0},
    {"concat", "ctti", concat, 0},
    {"pad", "ctiiii", pad, 1},
    {"pad_ext", "ctiiiiiiii", pad, 2},
    {"sum", "ct", sum, 0},
    {"sum_rows", "ct", sum_rows, 0},
    {"mean", "ct", mean, 0},
    {"argsort", "cti", argsort, 0},
    {"top_k", "cti", top_k, 0},
    {"argsort_top_k", "cti", top_k, 1},
    {"argmax", "ct", argmax, 0},
    {"pad_circular", "ctiiii", pad, 1},
    {"pad_ext_circular", "ctiiiiiiii", pad, 2},
    {0},
};
