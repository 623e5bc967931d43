// Mean pooling whose two operands count tokens differently.
#include <ggml.h>
#include <shapeproof.h>

int main(void) {
    int64_t n_ubatch = sp_range("n_ubatch", 1, 8192), n_seq_max = sp_range("n_seq_max", 1, 256);
    int64_t n_tokens = (n_ubatch + n_seq_max - 1) / n_seq_max * n_seq_max;

    struct ggml_context * ctx = ggml_init((struct ggml_init_params) {1 << 20, NULL, true});
    struct ggml_tensor * outputs = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_ubatch, 96);
    struct ggml_tensor * weights = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_tokens, n_seq_max);
    ggml_build_forward_expand(ggml_new_graph(ctx), ggml_mul_mat(ctx, outputs, weights));
}
