// CUDA takes every add_id, and makes the tokens the y of its grid, which ends at 65535 (add-id.cu).
// run: --backend cuda => fails when n_tokens > 65535
// run: --backend cuda --set n_tokens=1..65535 => proved
// run: --backend cpu => proved
// run: --backend cuda -- -DFIXED => proved
#include "case.h"

int main(void) {
    int64_t n_tokens = sp_range("n_tokens", 1, 131072);
    int64_t n_used = sp_range("n_used", 1, 8);
#ifdef FIXED // one long row of choices, which becomes the grid's x
    n_used *= n_tokens;
    n_tokens = 1;
#endif

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * outputs = ggml_new_tensor_3d(ctx, GGML_TYPE_F32, 64, n_used, n_tokens);
    struct ggml_tensor * biases = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 64, 32);
    return finish(ctx, ggml_add_id(ctx, outputs, biases, ggml_new_tensor_2d(ctx, GGML_TYPE_I32, n_used, n_tokens)));
}
