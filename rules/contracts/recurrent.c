// State-space and linear-attention blocks.
#include "rules/contracts/building.h"

static struct sp_tensor * ssm_conv(struct sp_call * call) {
    const struct sp_tensor *x = call->tensors[0], *kernel = call->tensors[1];
    int64_t n_tokens = x->ne[0] - kernel->ne[0] + 1;
    SP_ASSERT(call,
              sp_tensor_has_rank(x, 3) & sp_tensor_has_rank(kernel, 2) & (x->ne[1] == kernel->ne[1]) & (n_tokens >= 0),
              OPERAND_SHAPE, "ssm_conv's input does not fit its kernel", {"x", x}, {"kernel", kernel});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(kernel->ne[1], n_tokens, x->ne[2], 1));
}

static SP_PURE bool has_packed_matrices(const struct sp_tensor * a) {
    return (a->nb[0] == a->type.size) & (a->nb[1] == (uint64_t) a->ne[0] * a->nb[0]);
}

// Variant 1 is the newer form, which takes a number of state snapshots.
static struct sp_tensor * ssm_scan(struct sp_call * call) {
    const struct sp_tensor *state = call->tensors[0], *x = call->tensors[1], *dt = call->tensors[2];
    const struct sp_tensor *a = call->tensors[3], *b = call->tensors[4], *c = call->tensors[5], *ids = call->tensors[6];
    int64_t snapshots = call->variant ? call->integers[0] : 1;
    int64_t n_heads = x->ne[1], n_tokens = x->ne[2], n_seqs = x->ne[3];
    SP_ASSERT(call, (snapshots >= 1) & (snapshots <= INT32_MAX) & ((a->ne[0] == 1) | (snapshots == 1)), ARGUMENT,
              "ssm_scan cannot keep this many snapshots", {"A", a});
    SP_ASSERT(call, sp_tensor_is_contiguous(state) & sp_tensor_is_contiguous(dt) & sp_tensor_is_contiguous(a),
              OPERAND_LAYOUT, "ssm_scan needs a contiguous state, dt and A", {"state", state}, {"dt", dt}, {"A", a});
    SP_ASSERT(call, has_packed_matrices(x) & has_packed_matrices(b) & has_packed_matrices(c), OPERAND_LAYOUT,
              "ssm_scan needs x, B and C packed in dimensions 0 and 1", {"x", x}, {"B", b}, {"C", c});
    SP_ASSERT(call, sp_tensor_has_type(ids, "i32"), OPERAND_TYPE, "ids must be i32", {"ids", ids});
    SP_ASSERT(call,
              (dt->ne[0] == n_heads) & (dt->ne[1] == n_tokens) & (dt->ne[2] == n_seqs) & sp_tensor_has_rank(dt, 3) &
                  (ids->ne[0] == n_seqs) & sp_tensor_has_rank(ids, 1),
              OPERAND_SHAPE, "ssm_scan's dt or ids do not fit x", {"x", x}, {"dt", dt}, {"ids", ids});
    SP_ASSERT(call,
              (state->ne[1] == x->ne[0]) & (state->ne[2] == n_heads) & (a->ne[1] == n_heads) &
                  sp_tensor_has_rank(a, 2) & ((a->ne[0] == 1) | (a->ne[0] == state->ne[0])),
              OPERAND_SHAPE, "ssm_scan's state or A do not fit x", {"x", x}, {"state", state}, {"A", a});
    SP_ASSERT(call,
              sp_tensor_same_shape(b, c) & (b->ne[0] == state->ne[0]) & (b->ne[2] == n_tokens) & (b->ne[3] == n_seqs),
              OPERAND_SHAPE, "ssm_scan's B or C do not fit x and the state", {"x", x}, {"B", b}, {"C", c});
    int64_t kept = snapshots * state->ne[0] * state->ne[1] * state->ne[2] * n_seqs;
    return sp_make_tensor(call, sp_f32, SP_SHAPE(sp_tensor_elements(x) + kept, 1, 1, 1));
}

// The last tensor is the state. The variant is the one operand, if any, whose shape ggml does not test.
static struct sp_tensor * linear_attention(struct sp_call * call) {
    const struct sp_tensor * first = call->tensors[call->variant ? 0 : 2]; // k
    int last = 0;
    for (; call->tensors[last + 1]; last++) {
        const struct sp_tensor * a = call->tensors[last];
        SP_ASSERT(call, sp_tensor_is_contiguous(a), OPERAND_LAYOUT, "linear attention needs contiguous operands",
                  {"operand", a});
        SP_ASSERT(call,
                  (last == call->variant) |
                      ((a->ne[0] == first->ne[0]) & (a->ne[1] == first->ne[1]) & (a->ne[2] == first->ne[2])),
                  OPERAND_SHAPE, "linear attention's operands differ in shape", {"first", first}, {"operand", a});
    }
    const struct sp_tensor * state = call->tensors[last];
    int64_t width = first->ne[0] * first->ne[1], state_rows = first->ne[0] * state->ne[1];
    SP_ASSERT(call, sp_tensor_is_contiguous(state), OPERAND_LAYOUT, "linear attention needs a contiguous state",
              {"state", state});
    SP_ASSERT(call, sp_tensor_elements(state) == width * state_rows, OPERAND_SHAPE,
              "the state is not one square matrix for each head and sequence", {"first", first}, {"state", state});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(width, first->ne[2] + state_rows, 1, 1));
}

// Variant 1 is the newer form: a number of snapshots is an argument, and no longer an axis of the state.
static struct sp_tensor * gated_delta_net(struct sp_call * call) {
    const struct sp_tensor *v = call->tensors[2], *gate = call->tensors[3], *beta = call->tensors[4],
                           *state = call->tensors[5];
    for (int i = 0; i < 6; i++) {
        const struct sp_tensor * a = call->tensors[i];
        SP_ASSERT(call, i < 3 ? sp_tensor_has_contiguous_rows(a) : sp_tensor_is_contiguous(a), OPERAND_LAYOUT,
                  "gated_delta_net needs contiguous rows in q, k and v, and the rest contiguous", {"operand", a});
        SP_ASSERT(call, sp_tensor_has_type(a, "f32"), OPERAND_TYPE, "gated_delta_net needs f32", {"operand", a});
    }
    int64_t size = v->ne[0], n_heads = v->ne[1], n_seqs = v->ne[3];
    int64_t snapshots = call->variant ? call->integers[0] : state->ne[1];
    SP_ASSERT(call, ((gate->ne[0] == 1) | (gate->ne[0] == size)) & (beta->ne[0] == 1), OPERAND_SHAPE,
              "the gate or beta does not fit v", {"v", v}, {"gate", gate}, {"beta", beta});
    bool fits = call->variant
                    ? (state->ne[0] == size) & (state->ne[1] == size) & (state->ne[2] == n_heads) &
                          (state->ne[3] == n_seqs) & (snapshots >= 1)
                    : (state->ne[0] == size * size * n_heads) & (state->ne[2] == n_seqs) & (state->ne[3] == 1);
    SP_ASSERT(call, fits, OPERAND_SHAPE, "the state does not fit v", {"v", v}, {"state", state});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(size * n_heads, (v->ne[2] + snapshots * size) * n_seqs, 1, 1));
}

const struct sp_contract sp_recurrent_contracts[] = {
    {"ssm_conv", "ctt", ssm_conv, 0},
    {"ssm_scan", "cttttttt", ssm_scan, 0},
    {"ssm_scan", "ctttttttl", ssm_scan, 1},
    {"rwkv_wkv6", "ctttttt", linear_attention, 3},
    {"rwkv_wkv7", "cttttttt", linear_attention, 0},
    {"gated_linear_attn", "ctttttf", linear_attention, -1},
    {"gated_delta_net", "ctttttt", gated_delta_net, 0},
    {"gated_delta_net", "cttttttl", gated_delta_net, 1},
    {0},
};
