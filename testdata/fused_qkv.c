// V's place in a fused QKV row is worked out as if Q and K had the same width, which grouped queries make untrue.
// Twice Q's width lands in the next token's Q, and leaves the tensor only if it has no spare row. Twice K's width
// (NARROW) lands in the same token's Q or K, and never leaves it. Either way, nothing reads the real V.
// run: --set n_spare=0 => fails when n_group > 1
// run: --set n_spare=1..8 => fails when n_group > 1
// run: -- -DNARROW => fails when n_group > 1
// run: --set n_group=1 => proved
// run: -- -DFIXED => proved
#include "case.h"

enum { D_HEAD = 64 };

static struct ggml_tensor * heads(struct ggml_context * ctx, struct ggml_tensor * qkv, int64_t first, int64_t count,
                                  int64_t n_tokens) {
    size_t head = ggml_row_size(qkv->type, D_HEAD);
    return ggml_cont(ctx, ggml_view_3d(ctx, qkv, D_HEAD, count, n_tokens, head, qkv->nb[1], first * head));
}

int main(void) {
    int64_t n_tokens = sp_range("n_tokens", 1, 4096);
    int64_t n_spare = sp_range("n_spare", 0, 8); // rows that pad the batch
    int64_t n_group = sp_range("n_group", 1, 8);
    int64_t n_head_kv = 4, n_head = n_group * n_head_kv;
#ifdef FIXED
    int64_t first_v = n_head + n_head_kv;
#elif defined NARROW
    int64_t first_v = 2 * n_head_kv;
#else
    int64_t first_v = 2 * n_head;
#endif

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * w = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 96, D_HEAD * (n_head + 2 * n_head_kv));
    struct ggml_tensor * qkv = ggml_mul_mat(ctx, w, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 96, n_tokens + n_spare));
    struct ggml_tensor * q = heads(ctx, qkv, 0, n_head, n_tokens);
    struct ggml_tensor * k = heads(ctx, qkv, n_head, n_head_kv, n_tokens);
    struct ggml_tensor * v = heads(ctx, qkv, first_v, n_head_kv, n_tokens);
    return finish(ctx, ggml_concat(ctx, ggml_concat(ctx, q, k, 1), v, 1));
}
