// Q is split into heads with K's stride from token to token. With grouped queries that is shorter than a token, so the
// tokens of the view overlap, and each but the first starts in an earlier token's heads. It never leaves the tensor.
// run: => fails when n_group > 1 && n_tokens > 1
// run: --set n_group=1 => proved
// run: --set n_tokens=1 => proved
// run: -- -DFIXED => proved
#include "case.h"

int main(void) {
    int64_t n_tokens = sp_range("n_tokens", 1, 4096);
    int64_t n_group = sp_range("n_group", 1, 8);
    int64_t n_head_kv = 4, n_head = n_group * n_head_kv, d_head = 64;

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * q = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, d_head * n_head, n_tokens);
    size_t head = ggml_row_size(q->type, d_head);
#ifdef FIXED
    size_t token = head * n_head;
#else
    size_t token = head * n_head_kv;
#endif
    return finish(ctx, ggml_cont(ctx, ggml_view_3d(ctx, q, d_head, n_head, n_tokens, head, token, 0)));
}
