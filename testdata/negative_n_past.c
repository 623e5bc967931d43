// n_past = n_kv - n_tokens goes negative; the CPU kernel aborts on GGML_ASSERT(n_past >= 0).
// run: => fails when n_kv < n_tokens
#include "case.h"
int main(void) {
    int64_t n_kv = sp_range("n_kv", 1, 64), n_tokens = sp_range("n_tokens", 1, 64);
    struct ggml_context * ctx = new_context();
    return finish(ctx,
                  ggml_diag_mask_inf(ctx, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_kv, n_tokens), n_kv - n_tokens));
}
