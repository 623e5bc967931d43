#include "tiny.h"

#include <stddef.h>

struct ggml_tensor * tiny_build(struct ggml_context * ctx, struct tiny_model model, int64_t n_tokens, int64_t n_seqs) {
    if (n_seqs > n_tokens) {
        return NULL;
    }
    struct ggml_tensor * weights = ggml_new_tensor_2d(ctx, GGML_TYPE_F16, model.n_embd, 64);
    struct ggml_tensor * cur =
        ggml_mul_mat(ctx, weights, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, model.n_embd, n_tokens));
    return model.pools ? ggml_reshape_3d(ctx, cur, 64, n_tokens / n_seqs, n_seqs) : cur;
}
