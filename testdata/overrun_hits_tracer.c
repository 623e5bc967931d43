// A whole batch of mask rows is cleared in a buffer of n_ctx / n_seq rows. Natively a segfault from n_seq=9.
// run: --audit 0 => fails when n_seq > 8
// run: => fails when n_seq > 8
// run: --set n_seq=64 => fails when n_seq == 64
#include "case.h"
#include <stdlib.h>
#include <string.h>

int main(void) {
    const int64_t n_ctx = 4096, n_batch = 512;
    int64_t n_seq = sp_range("n_seq", 1, 64);
    float * mask = malloc(n_ctx / n_seq * n_ctx * sizeof(float));
    memset(mask, 0, n_batch * n_ctx * sizeof(float));
    free(mask);
    struct ggml_context * ctx = new_context();
    return finish(ctx, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_ctx, n_batch));
}
