// CUDA's tiled copy of a transposed source puts eight matrices, or 32 columns, in a block, and asserts that it needs
// fewer than 65535 blocks (after llama.cpp issue 24072). PR 25000 added a way round on 2026-06-25, so ggml 0.12 has it.
// run: --backend cuda => fails when n_tokens * 32 > 524272
// run: --backend cuda --set n_tokens=1..16383 => proved
// run: --backend cuda -- -DAUDIO => fails when n_tokens * 64 > 2097088
// run: --backend cuda --as-of 2026-08-17 => proved
// run: --backend cpu => proved
// run: --backend cuda -- -DFIXED => proved
#include "case.h"

int main(void) {
    int64_t n_tokens = sp_range("n_tokens", 1, 65536);

    struct ggml_context * ctx = new_context();
#ifdef AUDIO // two channels, and 64 samples for each token
    struct ggml_tensor * pairs = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 2, n_tokens * 64);
#elif defined FIXED // with the heads on an axis of their own, the plain kernel copies
    struct ggml_tensor * pairs = ggml_new_tensor_4d(ctx, GGML_TYPE_F32, 2, 64, n_tokens, 32);
#else
    struct ggml_tensor * pairs = ggml_new_tensor_3d(ctx, GGML_TYPE_F32, 2, 64, n_tokens * 32);
#endif
    return finish(ctx, ggml_cont(ctx, ggml_transpose(ctx, pairs)));
}
