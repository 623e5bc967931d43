// A suppressed finding must not hide a fault downstream of its view.
// run: -- -DBREAK => fails when n >= 2, by cpu-type
#include "case.h"
int main(void) {
    int64_t n = sp_range("n", 2, 64);
    struct ggml_context * ctx = new_context();
    struct ggml_tensor * cache = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 8, n);
    // shapeproof: ignore[view-bounds] the last row is never read
    struct ggml_tensor * cur = ggml_view_2d(ctx, cache, 4, n, cache->nb[1], 24);
    cur = ggml_cont(ctx, cur);
    cur = ggml_scale(ctx, cur, 2.0f);
#ifdef BREAK
    cur = ggml_rms_norm(ctx, ggml_cast(ctx, cur, GGML_TYPE_F16), 1e-5f);
#endif
    return finish(ctx, cur);
}
