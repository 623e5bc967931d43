// Products other than mul_mat, and DeepSeek V4's fused ones.
#include "rules/contracts/building.h"

static bool are_f32(const struct sp_call * call) {
    bool all = true;
    for (int i = 0; call->tensors[i]; i++) {
        all &= sp_tensor_is_a(call->tensors[i], SP_F32);
    }
    return all;
}

static bool has_shape(const struct sp_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2) {
    return (a->ne[0] == ne0) & (a->ne[1] == ne1) & (a->ne[2] == ne2) & (a->ne[3] == 1);
}

static struct sp_tensor * outer_product(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, a->ne[1] == b->ne[1], OPERAND_SHAPE, "out_prod operands disagree in dimension 1", {"a", a},
              {"b", b});
    SP_ASSERT(call, sp_divides(a->ne[2], b->ne[2]) & sp_divides(a->ne[3], b->ne[3]), BROADCAST,
              "a's batches do not divide b's", {"a", a}, {"b", b});
    SP_ASSERT(call, a->nb[0] <= a->nb[1], OPERAND_LAYOUT, "out_prod's first operand is transposed", {"a", a});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(a->ne[0], b->ne[0], b->ne[2], b->ne[3]));
}

static struct sp_tensor * solve_triangle(struct sp_call * call) {
    const struct sp_tensor *a = call->tensors[0], *b = call->tensors[1];
    SP_ASSERT(call, are_f32(call), OPERAND_TYPE, "solve_tri needs f32 operands", {"a", a}, {"b", b});
    SP_ASSERT(call, (a->ne[0] == a->ne[1]) & (a->ne[1] == b->ne[1]) & (a->ne[2] == b->ne[2]) & (a->ne[3] == b->ne[3]),
              OPERAND_SHAPE, "solve_tri needs square matrices with as many rows as b", {"a", a}, {"b", b});
    SP_ASSERT(call, sp_tensor_is_contiguous(a) & sp_tensor_is_contiguous(b), OPERAND_LAYOUT,
              "solve_tri needs contiguous operands", {"a", a}, {"b", b});
    SP_ASSERT(call, call->integers[0] && call->integers[1] && !call->integers[2], ARGUMENT,
              "solve_tri only solves a lower triangle from the left", {"a", a});
    return sp_make_tensor(call, sp_f32, b->ne);
}

static struct sp_tensor * index_keys(struct sp_call * call) {
    const struct sp_tensor *q = call->tensors[0], *k = call->tensors[1], *weights = call->tensors[2],
                           *mask = call->tensors[3];
    SP_ASSERT(call, sp_tensor_is_a(q, SP_F32) && sp_tensor_is_a(weights, SP_F32) && sp_tensor_is_a(mask, SP_F16),
              OPERAND_TYPE, "the indexer needs f32 queries and weights, and an f16 mask", {"q", q},
              {"weights", weights}, {"mask", mask});
    SP_ASSERT(call, (q->ne[0] == k->ne[0]) & (k->ne[1] == 1) & (q->ne[3] == k->ne[3]), OPERAND_SHAPE,
              "the indexer's queries and keys disagree", {"q", q}, {"k", k});
    SP_ASSERT(call,
              (weights->ne[0] == q->ne[1]) & (weights->ne[1] == q->ne[2]) & (weights->ne[2] == 1) &
                  (weights->ne[3] == q->ne[3]),
              OPERAND_SHAPE, "the indexer needs one weight for each head and token", {"q", q}, {"weights", weights});
    SP_ASSERT(call,
              (mask->ne[0] == k->ne[2]) & (mask->ne[1] == q->ne[2]) & (mask->ne[2] == 1) &
                  sp_divides(mask->ne[3], q->ne[3]),
              OPERAND_SHAPE, "the indexer's mask does not fit its keys and tokens", {"q", q}, {"k", k}, {"mask", mask});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(k->ne[2], q->ne[2], 1, q->ne[3]));
}

static struct sp_tensor * combine_connections(struct sp_call * call) {
    enum { N_STREAMS = 4, N_MIXES = (2 + N_STREAMS) * N_STREAMS };
    const struct sp_tensor *mixes = call->tensors[0], *scale = call->tensors[1], *base = call->tensors[2];
    SP_ASSERT(call, are_f32(call), OPERAND_TYPE, "hyper-connections need f32 operands", {"mixes", mixes},
              {"scale", scale}, {"base", base});
    SP_ASSERT(call, call->integers[0] > 0, ARGUMENT, "the number of iterations must be positive", {0});
    SP_ASSERT(call,
              has_shape(mixes, N_MIXES, mixes->ne[1], 1) & has_shape(base, N_MIXES, 1, 1) &
                  sp_tensor_has_rank(scale, 1) & (scale->ne[0] >= 3),
              OPERAND_SHAPE, "hyper-connections take 24 mixes a token, and three scales", {"mixes", mixes},
              {"scale", scale}, {"base", base});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(N_STREAMS, N_STREAMS, mixes->ne[1], 1));
}

static struct sp_tensor * merge_streams(struct sp_call * call) {
    const struct sp_tensor *x = call->tensors[0], *weights = call->tensors[1];
    SP_ASSERT(call, are_f32(call), OPERAND_TYPE, "hyper-connections need f32 operands", {"x", x}, {"weights", weights});
    SP_ASSERT(call, (x->ne[1] > 0) & (x->ne[3] == 1) & has_shape(weights, x->ne[1], x->ne[2], 1), OPERAND_SHAPE,
              "there must be one weight for each stream and token", {"x", x}, {"weights", weights});
    return sp_make_tensor(call, sp_f32, SP_SHAPE(x->ne[0], x->ne[2], 1, 1));
}

static struct sp_tensor * spread_streams(struct sp_call * call) {
    const struct sp_tensor *x = call->tensors[0], *residual = call->tensors[1], *post = call->tensors[2],
                           *mixing = call->tensors[3];
    int64_t n_streams = residual->ne[1], n_tokens = x->ne[1];
    SP_ASSERT(call, are_f32(call), OPERAND_TYPE, "hyper-connections need f32 operands", {"x", x},
              {"residual", residual});
    SP_ASSERT(call, (n_streams > 0) & sp_tensor_has_rank(x, 2) & has_shape(residual, x->ne[0], n_streams, n_tokens),
              OPERAND_SHAPE, "the residual streams do not fit x", {"x", x}, {"residual", residual});
    SP_ASSERT(call, has_shape(post, n_streams, n_tokens, 1) & has_shape(mixing, n_streams, n_streams, n_tokens),
              OPERAND_SHAPE, "there must be one weight for each stream and token", {"residual", residual},
              {"post", post}, {"comb", mixing});
    return sp_make_tensor(call, sp_f32, residual->ne);
}

const struct sp_contract sp_product_contracts[] = {
    {"out_prod", "ctt", outer_product, 0},
    {"solve_tri", "cttbbb", solve_triangle, 0},
    {"lightning_indexer", "ctttt", index_keys, 0},
    {"dsv4_hc_comb", "ctttfi", combine_connections, 0},
    {"dsv4_hc_pre", "ctt", merge_streams, 0},
    {"dsv4_hc_post", "ctttt", spread_streams, 0},
    {0},
};
