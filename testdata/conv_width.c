// CUDA takes ssm_conv whenever the channels are a multiple of 128, and then aborts unless the kernel has 3, 4, 5 or 9
// taps (ssm-conv.cu), or since PR 23017 of llama.cpp, 2026-05-17, 15.
// run: --backend cuda --set d_conv=2..14 => fails when d_conv == 2 || (d_conv > 5 && d_conv != 9)
// run: --backend cuda --as-of 2026-08-17 => fails when d_conv == 2 || (d_conv > 5 && d_conv != 9 && d_conv != 15)
// run: --backend cuda --as-of 2026-08-17 --set d_conv=15 => proved
// run: --backend cuda --set d_conv=3..5 => proved
// run: --backend cuda -- -DCHANNELS=192 => proved
// run: --backend cpu => proved
// run: --backend cuda --set d_conv=2..9 -- -DFIXED => proved
#include "case.h"

#ifndef CHANNELS // a count that 128 does not divide falls back to the CPU
#define CHANNELS 256
#endif

int main(void) {
    int64_t d_conv = sp_range("d_conv", 2, 31);
    int64_t n_tokens = sp_range("n_tokens", 1, 4096);
    int64_t n_seqs = sp_range("n_seqs", 1, 16);
#ifdef FIXED // widen the kernel with taps of zero
    d_conv = d_conv < 3 ? 3 : d_conv > 5 ? 9 : d_conv;
#endif

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * input = ggml_new_tensor_3d(ctx, GGML_TYPE_F32, d_conv - 1 + n_tokens, CHANNELS, n_seqs);
    return finish(ctx, ggml_ssm_conv(ctx, input, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, d_conv, CHANNELS)));
}
