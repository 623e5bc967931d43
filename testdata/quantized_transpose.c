// A block of a quantized tensor cannot be turned on its side. The CPU copies a whole block for each element of the
// transposed view, far past the end of the result (after llama.cpp issue 27053). With one block to a row the view
// passes for contiguous, and its bytes are copied as they lie, not transposed.
// run: => fails when n_blocks > 0
// run: -- -DFIXED => proved
#include "case.h"

int main(void) {
    int64_t n_blocks = sp_range("n_blocks", 1, 128); // the rows come in whole blocks, so the transposed ones do too

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * weight = ggml_new_tensor_2d(ctx, GGML_TYPE_Q4_0, 512, 32 * n_blocks);
#ifdef FIXED
    weight = ggml_cast(ctx, weight, GGML_TYPE_F32);
#endif
    return finish(ctx, ggml_cont(ctx, ggml_transpose(ctx, weight)));
}
