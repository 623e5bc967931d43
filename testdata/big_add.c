// CUDA's add joins the axes of contiguous operands into one, and asserts that it and every stride, even that of an axis
// of one element, fit in 32 bits (binbcast.cu). So the limit is on the whole tensor, though each extent is small.
// In ggml 0.12, the joined extent was an int: at 2^31 elements nothing is written,
// and just below that the kernel faults.
// run: --backend cuda --as-of 2026-08-17 => fails when n_tokens * 8192 >= 4294967296
// run: --backend cuda --as-of 2026-08-17 -- -DBIAS => fails when n_tokens * 8192 >= 4294967296
// run: --backend cuda --as-of 2026-08-17 --set n_tokens=1..524287 => proved
// run: --backend cuda --set n_tokens=262144 => fails when n_tokens == 262144
// run: --backend cpu => proved
// run: --backend cuda -- -DFIXED => proved
#include "case.h"

int main(void) {
    int64_t n_tokens = sp_range("n_tokens", 1, 1048576);
#ifdef FIXED // add a piece at a time
    n_tokens = n_tokens < 65536 ? n_tokens : 65536;
#endif

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * hidden = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 8192, n_tokens);
#ifdef BIAS
    struct ggml_tensor * addend = ggml_new_tensor_1d(ctx, GGML_TYPE_F32, 8192);
#else
    struct ggml_tensor * addend = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 8192, n_tokens);
#endif
    return finish(ctx, ggml_add(ctx, hidden, addend));
}
