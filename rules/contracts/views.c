// New tensors, views and copies. The variant is the number of extents that the function takes.
#include "rules/contracts/building.h"

static struct sp_tensor requested_shape(const struct sp_call * call, struct sp_type type) {
    struct sp_tensor shape = {.name = "", .op = "NONE", .type = type, .ne = {1, 1, 1, 1}};
    for (int i = 0; i < call->variant; i++) {
        shape.ne[i] = call->integers[i];
    }
    return shape;
}

static struct sp_tensor * new_tensor(struct sp_call * call) {
    return sp_make_tensor(call, call->type, requested_shape(call, call->type).ne);
}

static struct sp_tensor * new_tensor_from_array(struct sp_call * call) {
    SP_ASSERT(call, call->integers[0] >= 1 && call->integers[0] <= SP_DIMS, ARGUMENT, "a tensor has 1 to 4 dimensions",
              {0});
    int64_t ne[SP_DIMS] = {1, 1, 1, 1};
    for (int i = 0; i < call->integers[0]; i++) {
        ne[i] = call->integers[i + 1];
    }
    return sp_make_tensor(call, call->type, ne);
}

static struct sp_tensor * alias(struct sp_call * call) {
    return sp_make_alias(call, call->tensors[0]);
}

static struct sp_tensor * view(struct sp_call * call) {
    int rank = call->variant;
    const int64_t * strides = call->integers + rank - 1; // strides[i] is nb[i]; the offset follows
    struct sp_tensor * result =
        sp_make_view(call, call->tensors[0], requested_shape(call, call->type).ne, (uint64_t) strides[rank]);
    for (int i = 1; result && rank > 1 && i < SP_DIMS; i++) {
        result->nb[i] = i < rank ? (uint64_t) strides[i] : result->nb[i - 1] * (uint64_t) result->ne[i - 1];
    }
    return result;
}

static struct sp_tensor * same_count(struct sp_call * call, const struct sp_tensor * a, const int64_t ne[SP_DIMS]) {
    struct sp_tensor * wanted = &call->made[SP_MAX_MADE - 1]; // outlives the contract, for the report
    *wanted = (struct sp_tensor) {.name = "", .op = "NONE", .type = a->type, .ne = {ne[0], ne[1], ne[2], ne[3]}};
    SP_ASSERT(call, sp_tensor_elements(a) == sp_tensor_elements(wanted), ELEMENT_COUNT,
              "the new shape has another number of elements", {"source", a}, {"result", wanted});
    return wanted;
}

struct sp_tensor * sp_make_reshape(struct sp_call * call, const struct sp_tensor * a, const int64_t ne[SP_DIMS]) {
    SP_ASSERT(call, sp_tensor_is_contiguous(a), OPERAND_LAYOUT, "reshape needs a contiguous source", {"source", a});
    return same_count(call, a, ne) ? sp_make_view(call, a, ne, 0) : NULL;
}

static struct sp_tensor * reshape(struct sp_call * call) {
    return sp_make_reshape(call, call->tensors[0],
                           call->variant ? requested_shape(call, call->type).ne : call->tensors[1]->ne);
}

struct sp_tensor * sp_make_cont(struct sp_call * call, const struct sp_tensor * a) {
    return call->refused ? NULL : sp_with_source(sp_make_tensor(call, a->type, a->ne), 0, a);
}

static struct sp_tensor * cont(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    struct sp_tensor shape = call->variant ? requested_shape(call, a->type) : *a;
    return same_count(call, a, shape.ne) ? sp_make_tensor(call, a->type, shape.ne) : NULL;
}

static struct sp_tensor * copy(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_elements(a) == sp_tensor_elements(b), ELEMENT_COUNT,
              "a copy's source and destination differ in their number of elements", {"source", a}, {"destination", b});
    return sp_make_alias(call, b);
}

static struct sp_tensor * cast(struct sp_call * call) {
    return sp_make_tensor(call, call->type, call->tensors[0]->ne);
}

struct sp_tensor * sp_make_permute(struct sp_call * call, const struct sp_tensor * a, const int64_t axes[SP_DIMS]) {
    bool seen[SP_DIMS] = {false};
    for (int i = 0; i < SP_DIMS; i++) {
        SP_ASSERT(call, axes[i] >= 0 && axes[i] < SP_DIMS && !seen[axes[i]], ARGUMENT, "permute needs each axis once",
                  {"source", a});
        seen[axes[i]] = true; // NOLINT(clang-analyzer-security.ArrayBound): a failed assertion returns
    }
    struct sp_tensor * result = sp_make_alias(call, a);
    for (int i = 0; result && i < SP_DIMS; i++) {
        result->ne[axes[i]] = (int32_t) a->ne[i];
        result->nb[axes[i]] = (uint64_t) (int32_t) a->nb[i];
    }
    return result;
}

static struct sp_tensor * permute(struct sp_call * call) {
    return sp_make_permute(call, call->tensors[0], call->integers);
}

static struct sp_tensor * transpose(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    struct sp_tensor * result = sp_make_alias(call, a);
    for (int i = 0; result && i < 2; i++) {
        result->ne[i] = a->ne[1 - i];
        result->nb[i] = a->nb[1 - i];
    }
    return result;
}

const struct sp_contract sp_view_contracts[] = {
    {"new_tensor", "cyin", new_tensor_from_array, 0},
    {"new_tensor_1d", "cyl", new_tensor, 1},
    {"new_tensor_2d", "cyll", new_tensor, 2},
    {"new_tensor_3d", "cylll", new_tensor, 3},
    {"new_tensor_4d", "cyllll", new_tensor, 4},
    {"view_tensor", "ct", alias, 0},
    {"clamp", "ctff", alias, 0},
    {"view_1d", "ctll", view, 1},
    {"view_2d", "ctllll", view, 2},
    {"view_3d", "ctllllll", view, 3},
    {"view_4d", "ctllllllll", view, 4},
    {"reshape", "ctt", reshape, 0},
    {"reshape_1d", "ctl", reshape, 1},
    {"reshape_2d", "ctll", reshape, 2},
    {"reshape_3d", "ctlll", reshape, 3},
    {"reshape_4d", "ctllll", reshape, 4},
    {"cont", "ct", cont, 0},
    {"cont_1d", "ctl", cont, 1},
    {"cont_2d", "ctll", cont, 2},
    {"cont_3d", "ctlll", cont, 3},
    {"cont_4d", "ctllll", cont, 4},
    {"cpy", "ctt", copy, 0},
    {"cast", "cty", cast, 0},
    {"permute", "ctiiii", permute, 0},
    {"transpose", "ct", transpose, 0},
    {0},
};
