// A flat view ignores the strides of the view that it is taken from. This one should hold the last token of each
// sequence. It holds that of the first, and then the tokens that follow in memory.
// It never leaves the tensor.
// run: => fails when n_seqs > 1 && n_tokens > 1
// run: --set n_seqs=1 => proved
// run: --set n_tokens=1 => proved
// run: -- -DFIXED => proved
#include "case.h"

int main(void) {
    int64_t n_tokens = sp_range("n_tokens", 1, 4096); // in each sequence
    int64_t n_seqs = sp_range("n_seqs", 1, 64);
    int64_t n_embd = 64;

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * x = ggml_new_tensor_3d(ctx, GGML_TYPE_F32, n_embd, n_tokens, n_seqs);
    struct ggml_tensor * last = ggml_view_3d(ctx, x, n_embd, 1, n_seqs, x->nb[1], x->nb[2], (n_tokens - 1) * x->nb[1]);
#ifdef FIXED
    last = ggml_cont(ctx, last);
#endif
    struct ggml_tensor * state = ggml_new_tensor_1d(ctx, GGML_TYPE_F32, n_embd * n_seqs);
    return finish(ctx, ggml_cpy(ctx, ggml_view_1d(ctx, last, n_embd * n_seqs, 0), state));
}
