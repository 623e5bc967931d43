// Pooling, resizing, windows and position tables.
#include "rules/contracts/building.h"

// ggml works this out in single precision. Where that is exact, integers give the same and keep a formula.
static int64_t pooled_size(int64_t size, int64_t kernel, int64_t stride, float padding) {
    enum { EXACT = 1 << 20 };
    int64_t whole = padding > -(float) EXACT && padding < (float) EXACT ? (int64_t) padding : 0;
    if ((float) whole == padding && stride > 0 &&
        (size >= 0) & (size < EXACT) & (kernel >= 0) & (kernel < EXACT) & (stride < EXACT)) {
        return (size + 2 * whole - kernel + stride) / stride;
    }
    float result = ((float) size + 2 * padding - (float) kernel) / (float) stride + 1;
    return result < 0x1p63F && result > -0x1p63F ? (int64_t) result : INT64_MIN;
}

// The variant is the rank. The integers are the kind, then the kernel and the stride for each axis.
static struct sp_tensor * pool(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    int64_t ne[SP_DIMS] = {a->ne[0], a->ne[1], a->ne[2], a->ne[3]};
    for (int i = 0; i < call->variant; i++) {
        float padding = call->variant == 1 ? (float) call->integers[3] : call->floats[i];
        ne[i] = pooled_size(ne[i], call->integers[1 + i], call->integers[1 + call->variant + i], padding);
        SP_ASSERT(call, ne[i] > 0, OPERAND_SHAPE, "the input is smaller than the pooling window", {"input", a});
    }
    return sp_make_tensor(call, sp_f32, ne);
}

static struct sp_tensor * resize(struct sp_call * call, const int64_t ne[SP_DIMS], int64_t mode) {
    enum { BILINEAR = 1, N_MODES = 3, MODE_MASK = 0xFF, ANTIALIAS = 1 << 9 };
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, (mode & MODE_MASK) < N_MODES && (!(mode & ANTIALIAS) || (mode & MODE_MASK) == BILINEAR), ARGUMENT,
              "the scaling mode is not supported", {"a", a});
    SP_ASSERT(call, sp_tensor_is_a(a, SP_F32), OPERAND_TYPE, "scaling needs an f32 image", {"a", a});
    return sp_make_tensor(call, a->type, ne);
}

static struct sp_tensor * interpolate(struct sp_call * call) {
    return resize(call, call->integers, call->integers[SP_DIMS]);
}

static struct sp_tensor * upscale(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    int64_t factor = call->integers[0];
    SP_ASSERT(call, factor > 1, ARGUMENT, "upscale needs a factor above 1", {"a", a});
    return resize(call, SP_SHAPE(a->ne[0] * factor, a->ne[1] * factor, a->ne[2], a->ne[3]), call->integers[1]);
}

static struct sp_tensor * reflect(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    int64_t before = call->integers[0], after = call->integers[1];
    SP_ASSERT(call, (before >= 0) & (after >= 0) & (before < a->ne[0]) & (after < a->ne[0]), ARGUMENT,
              "a reflection must be shorter than the row", {"a", a});
    SP_ASSERT(call, sp_tensor_is_contiguous(a), OPERAND_LAYOUT, "a reflection needs a contiguous operand", {"a", a});
    SP_ASSERT(call, sp_tensor_is_a(a, SP_F32), OPERAND_TYPE, "a reflection needs an f32 operand", {"a", a});
    return sp_make_tensor(call, a->type, SP_SHAPE(a->ne[0] + before + after, a->ne[1], a->ne[2], a->ne[3]));
}

static struct sp_tensor * embed_timesteps(struct sp_call * call) {
    return sp_make_tensor(call, sp_f32, SP_SHAPE(call->integers[0], call->tensors[0]->ne[0], 1, 1));
}

static int64_t count_windows(int64_t size, int64_t side) {
    return (int32_t) (((side - size % side) % side + size) / side);
}

static struct sp_tensor * split_windows(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    int64_t side = call->integers[0];
    SP_ASSERT(call, a->ne[3] == 1, OPERAND_SHAPE, "windows are cut from one image", {"a", a});
    SP_ASSERT(call, sp_tensor_is_a(a, SP_F32), OPERAND_TYPE, "windows need an f32 image", {"a", a});
    SP_ASSERT(call, side != 0, ARGUMENT, "a window's side is 0", {"a", a});
    return sp_make_tensor(
        call, sp_f32,
        SP_SHAPE(a->ne[0], side, side, (int32_t) (count_windows(a->ne[1], side) * count_windows(a->ne[2], side))));
}

static struct sp_tensor * join_windows(struct sp_call * call) {
    const struct sp_tensor * a = call->tensors[0];
    SP_ASSERT(call, sp_tensor_is_a(a, SP_F32), OPERAND_TYPE, "windows need an f32 image", {"a", a});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(a->ne[0], call->integers[0], call->integers[1], 1));
}

static struct sp_tensor * get_positions(struct sp_call * call) {
    const struct sp_tensor * table = call->tensors[0];
    int64_t side = call->integers[0];
    SP_ASSERT(call, (side == call->integers[1]) & ((int32_t) (2 * side - 1) == table->ne[1]), OPERAND_SHAPE,
              "relative positions need equal sides, and a row for each difference", {"table", table});
    return sp_make_tensor(call, sp_f16, SP_SHAPE(table->ne[0], side, side, 1));
}

static struct sp_tensor * add_positions(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *across = call->tensors[1], *down = call->tensors[2];
    SP_ASSERT(call,
              sp_tensor_same_shape(across, down) & (across->ne[3] == a->ne[2]) &
                  (across->ne[0] * across->ne[0] == a->ne[0]) & (across->ne[1] * across->ne[2] == a->ne[1]),
              OPERAND_SHAPE, "the position tables do not fit the attention scores", {"a", a}, {"pw", across},
              {"ph", down});
    SP_ASSERT(call, sp_tensor_is_contiguous(a) & sp_tensor_is_contiguous(across) & sp_tensor_is_contiguous(down),
              OPERAND_LAYOUT, "relative positions need contiguous operands", {"a", a}, {"pw", across}, {"ph", down});
    SP_ASSERT(call, sp_tensor_is_a(across, SP_F32) && sp_tensor_is_a(down, SP_F32), OPERAND_TYPE,
              "the position tables must be f32", {"pw", across}, {"ph", down});
    return sp_make_like(call, a);
}

const struct sp_contract sp_image_contracts[] = {
    {"pool_1d", "ctiiii", pool, 1},
    {"pool_2d", "ctiiiiiff", pool, 2},
    {"upscale", "ctii", upscale, 0},
    {"upscale_ext", "ctiiiii", interpolate, 0},
    {"interpolate", "ctlllli", interpolate, 0},
    {"pad_reflect_1d", "ctii", reflect, 0},
    {"timestep_embedding", "ctii", embed_timesteps, 0},
    {"win_part", "cti", split_windows, 0},
    {"win_unpart", "ctiii", join_windows, 0},
    {"get_rel_pos", "ctii", get_positions, 0},
    {"add_rel_pos", "cttt", add_positions, 0},
    {0},
};
