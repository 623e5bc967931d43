// Operations that fill a tensor, write into part of one, or move its elements about.
#include "rules/contracts/building.h"

enum { WINDOW_GIVEN = 4 }; // else the variant is the number of arguments

// A window is nb1, nb2, nb3 and an offset. Strides that are not given are the destination's.
static struct sp_tensor * write_window(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_elements(b) <= sp_tensor_elements(a), ELEMENT_COUNT, "b has more elements than a",
              {"a", a}, {"b", b});
    for (int i = 0; i < WINDOW_GIVEN; i++) {
        int64_t value = i == WINDOW_GIVEN - 1   ? call->integers[call->variant - 1]
                        : i < call->variant - 1 ? call->integers[i]
                                                : (int64_t) a->nb[i + 1];
        sp_set_param(call, i, value);
    }
    return sp_make_like(call, a);
}

static struct sp_tensor * set(struct sp_call * call) {
    SP_ASSERT(call, (uint64_t) call->integers[call->variant - 1] < 1U << 30, ARGUMENT,
              "set's offset must be below 2^30", {"a", call->tensors[0]});
    return write_window(call);
}

static struct sp_tensor * accumulate(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, sp_tensor_is_contiguous(a), OPERAND_LAYOUT, "acc needs a contiguous destination", {"a", a});
    SP_ASSERT(call, sp_tensor_is_a(a, SP_F32) && sp_tensor_is_a(b, SP_F32), OPERAND_TYPE, "acc needs f32 operands",
              {"a", a}, {"b", b});
    return write_window(call);
}

static struct sp_tensor * like_f32(struct sp_call * call) {
    SP_ASSERT(call, sp_tensor_is_a(call->tensors[0], SP_F32), OPERAND_TYPE, "the operation needs an f32 operand",
              {"a", call->tensors[0]});
    return sp_make_like(call, call->tensors[0]);
}

static struct sp_tensor * fill(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, sp_tensor_is_contiguous(a), OPERAND_LAYOUT, "the operation needs a contiguous operand", {"a", a});
    return like_f32(call);
}

static struct sp_tensor * triangle(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, a->ne[0] == a->ne[1], OPERAND_SHAPE, "a triangle needs a square matrix", {"a", a});
    return fill(call);
}

static struct sp_tensor * diagonal(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, a->ne[1] == 1, OPERAND_SHAPE, "diag needs one row for each matrix", {"a", a});
    return sp_make_tensor(call, a->type, SP_SHAPE(a->ne[0], a->ne[0], a->ne[2], a->ne[3]));
}

static struct sp_tensor * roll(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, a->nb[0] == a->type.size, OPERAND_LAYOUT, "roll needs adjacent elements", {"a", a});
    for (int i = 0; i < SP_DIMS; i++) {
        SP_ASSERT(call, (call->integers[i] < a->ne[i]) & (-call->integers[i] < a->ne[i]), ARGUMENT,
                  "a shift must be shorter than its dimension", {"a", a});
    }
    return sp_make_like(call, a);
}

static struct sp_tensor * count_up(struct sp_call * call) {
    float start = call->floats[0], stop = call->floats[1], steps = (stop - start) / call->floats[2];
    SP_ASSERT(call, stop > start, ARGUMENT, "arange must stop after it starts", {0});
    int64_t whole = steps < 0x1p63F && steps > -0x1p63F ? (int64_t) steps : INT64_MIN; // as x86-64 converts
    return sp_make_tensor(call, sp_f32, SP_SHAPE(whole + (whole != INT64_MIN && (float) whole < steps), 1, 1, 1));
}

static struct sp_tensor * map_custom(struct sp_call * call) {
    SP_ASSERT(call, (call->integers[0] == -1) | (call->integers[0] > 0), ARGUMENT,
              "the number of tasks must be positive, or -1", {0});
    return sp_make_like(call, call->tensors[0]);
}

// The variant is 1 where the destination is one more source.
static struct sp_tensor * custom(struct sp_call * call) {
    SP_ASSERT(call, call->integers[call->variant ? 0 : SP_DIMS] < SP_MAX_SOURCES - call->variant, ARGUMENT,
              "a custom operation has too many operands", {0});
    return call->variant ? sp_make_alias(call, call->tensors[0]) : sp_make_tensor(call, call->type, call->integers);
}

const struct sp_contract sp_update_contracts[] = {
    {"acc", "cttllll", accumulate, WINDOW_GIVEN},
    {"set", "cttllll", set, WINDOW_GIVEN},
    {"set_1d", "cttl", set, 1},
    {"set_2d", "cttll", set, 2},
    {"cumsum", "ct", like_f32, 0},
    {"fill", "ctf", fill, 0},
    {"tri", "cti", triangle, 0},
    {"diag", "ct", diagonal, 0},
    {"roll", "ctiiii", roll, 0},
    {"arange", "cfff", count_up, 0},
    {"map_custom1", "ctpip", map_custom, 0},
    {"map_custom2", "cttpip", map_custom, 0},
    {"map_custom3", "ctttpip", map_custom, 0},
    {"custom_4d", "cyllllpipip", custom, 0},
    {"custom", "ctpipip", custom, 1},
    {0},
};
