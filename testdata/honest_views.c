// Views that look odd and are meant. A rule against wrong strides and offsets must leave all of these alone.
// ggml wants a view's packed size to fit in its parent, so the views that repeat elements have a parent with room.
// run: => proved
// run: --backend cuda => proved
#include "case.h"

enum { D = 64, N_HEAD_KV = 4, D_CONV = 4, MAX_TOKENS = 512 };

static struct ggml_context * ctx;
static int64_t n_tokens, n_seqs, n_head;

static struct ggml_tensor * floats(int64_t ne0, int64_t ne1, int64_t ne2) {
    return ggml_new_tensor_3d(ctx, GGML_TYPE_F32, ne0, ne1, ne2);
}

static struct ggml_tensor * view(struct ggml_tensor * parent, int64_t ne0, int64_t ne1, int64_t ne2, size_t nb1,
                                 size_t nb2, size_t offset) {
    return ggml_view_3d(ctx, parent, ne0, ne1, ne2, nb1, nb2, offset);
}

static struct ggml_tensor * join(struct ggml_tensor * a, struct ggml_tensor * b, int axis) {
    return ggml_concat(ctx, ggml_cont(ctx, a), ggml_cont(ctx, b), axis);
}

static struct ggml_tensor * fused_qkv(void) {
    struct ggml_tensor * x = floats(D * (n_head + 2 * N_HEAD_KV), n_tokens, 1);
    size_t head = D * x->nb[0];
    struct ggml_tensor * q = view(x, D, n_head, n_tokens, head, x->nb[1], 0);
    struct ggml_tensor * k = view(x, D, N_HEAD_KV, n_tokens, head, x->nb[1], n_head * head);
    struct ggml_tensor * v = view(x, D, N_HEAD_KV, n_tokens, head, x->nb[1], (n_head + N_HEAD_KV) * head);
    return join(join(q, k, 1), v, 1);
}

// The convolution's state after the last token, and after the one before: two views that overlap each other.
static struct ggml_tensor * convolution_states(void) {
    struct ggml_tensor * x = floats(D_CONV - 1 + n_tokens, D, n_seqs);
    return join(view(x, D_CONV - 1, D, n_seqs, x->nb[1], x->nb[2], n_tokens * x->nb[0]),
                view(x, D_CONV - 1, D, n_seqs, x->nb[1], x->nb[2], (n_tokens - 1) * x->nb[0]), 0);
}

// A window for each token, one element after the last: a view that overlaps itself.
static struct ggml_tensor * sliding_windows(void) {
    struct ggml_tensor * x = floats(D_CONV * MAX_TOKENS, D, 1);
    return view(x, D_CONV, n_tokens, D, x->nb[0], x->nb[1], 0);
}

static struct ggml_tensor * last_tokens(void) {
    struct ggml_tensor * x = floats(D, n_tokens, n_seqs);
    return view(x, D, 1, n_seqs, x->nb[1], x->nb[2], (n_tokens - 1) * x->nb[1]);
}

// A flat view of a strided one, which stops before the first gap.
static struct ggml_tensor * last_token_of_one_sequence(void) {
    return ggml_view_1d(ctx, last_tokens(), D, 0);
}

static struct ggml_tensor * halves_of_a_head(void) {
    struct ggml_tensor * x = floats(D, n_head, n_tokens);
    return join(view(x, D / 2, n_head, n_tokens, x->nb[1], x->nb[2], D / 2 * x->nb[0]),
                view(x, D / 2, n_head, n_tokens, x->nb[1], x->nb[2], 0), 0);
}

// A view of a strided view that passes its strides on.
static struct ggml_tensor * half_of_a_fused_head(void) {
    struct ggml_tensor * x = floats(D * (n_head + 2 * N_HEAD_KV), n_tokens, 1);
    struct ggml_tensor * q = view(x, D, n_head, n_tokens, D * x->nb[0], x->nb[1], 0);
    return view(q, D / 2, n_head, n_tokens, q->nb[1], q->nb[2], D / 2 * q->nb[0]);
}

// Gate and up alternate, element by element.
static struct ggml_tensor * interleaved_gate_and_up(void) {
    struct ggml_tensor * x = floats(2 * D, n_tokens, 1);
    return join(view(x, 1, D, n_tokens, 2 * x->nb[0], x->nb[1], 0),
                view(x, 1, D, n_tokens, 2 * x->nb[0], x->nb[1], x->nb[0]), 1);
}

// The first token, once for each token.
static struct ggml_tensor * zero_stride(void) {
    struct ggml_tensor * x = floats(D, n_tokens, n_seqs);
    return view(x, D, n_tokens, n_seqs, 0, x->nb[2], 0);
}

// A stride of one element more than a row.
static struct ggml_tensor * diagonal(void) {
    struct ggml_tensor * x = floats(n_tokens, n_tokens, n_seqs);
    return view(x, 1, n_tokens, n_seqs, x->nb[1] + x->nb[0], x->nb[2], 0);
}

// A stride of one element less than a row turns scores by distance into scores by position.
static struct ggml_tensor * relative_shift(void) {
    struct ggml_tensor * x = floats(2 * n_tokens - 1, n_tokens, n_seqs);
    return view(x, n_tokens, n_tokens, n_seqs, x->nb[1] - x->nb[0], x->nb[2], (n_tokens - 1) * x->nb[0]);
}

// A flat cache has no strides of its own to follow.
static struct ggml_tensor * heads_of_a_flat_cache(void) {
    struct ggml_tensor * x = floats(D * N_HEAD_KV * MAX_TOKENS, 1, 1);
    return view(x, D, n_tokens, N_HEAD_KV, D * N_HEAD_KV * x->nb[0], D * x->nb[0], 0);
}

int main(void) {
    static struct ggml_tensor * (*const idioms[])(void) = {
        fused_qkv,        convolution_states,   sliding_windows,         last_tokens, last_token_of_one_sequence,
        halves_of_a_head, half_of_a_fused_head, interleaved_gate_and_up, zero_stride, diagonal,
        relative_shift,   heads_of_a_flat_cache};
    int64_t idiom = sp_range("idiom", 0, 11);
    n_tokens = sp_range("n_tokens", 1, 512);
    n_seqs = sp_range("n_seqs", 1, 16);
    n_head = sp_range("n_group", 1, 8) * N_HEAD_KV;

    ctx = new_context();
    return finish(ctx, ggml_cont(ctx, idioms[idiom]()));
}
