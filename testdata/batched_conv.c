// ggml_conv_1d multiplies into the order [length, batch, channel], and labels that [length, channel, batch]. With
// several clips and several output channels, rows end up in the wrong clip (after llama.cpp PR 28738).
// run: => fails when n_clips > 1 && n_out > 1
// run: --backend cuda => fails when n_clips > 1 && n_out > 1
// run: --set n_clips=1 => proved
// run: --set n_out=1 => proved
// run: -- -DFIXED => proved
#include "case.h"

int main(void) {
    int64_t n_frames = sp_range("n_frames", 1, 3000);
    int64_t n_clips = sp_range("n_clips", 1, 16);
    int64_t n_out = sp_range("n_out", 1, 512);

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * kernel = ggml_new_tensor_3d(ctx, GGML_TYPE_F16, 3, 16, n_out);
    struct ggml_tensor * clips = ggml_new_tensor_3d(ctx, GGML_TYPE_F32, n_frames, 16, n_clips);
#ifdef FIXED // with the clips on an axis of their own, the product has the right order
    struct ggml_tensor * columns = ggml_im2col(ctx, kernel, clips, 1, 0, 1, 0, 1, 0, false, GGML_TYPE_F16);
    struct ggml_tensor * product = ggml_mul_mat(ctx, ggml_reshape_2d(ctx, kernel, 3 * 16, n_out), columns);
    return finish(ctx, ggml_cont(ctx, ggml_transpose(ctx, product)));
#else
    return finish(ctx, ggml_conv_1d(ctx, kernel, clips, 1, 1, 1));
#endif
}
