// A mask is sized by the remainder of the last chunk, and is empty when the chunks come out even.
// The store to its fixed header row then crashes.
// run: => fails when n_tokens % 512 == 0
// run: --set n_tokens=1024 => fails when n_tokens == 1024
#include "case.h"
#include <stdlib.h>

int main(void) {
    const int64_t n_vocab = 151936;
    int64_t n_tokens = sp_range("n_tokens", 1, 8000);
    float * logits = malloc((n_tokens % 512) * n_vocab * sizeof(float));
    logits[n_vocab - 1] = 0; // the first row's last logit
    free(logits);
    struct ggml_context * ctx = new_context();
    return finish(ctx, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_vocab, n_tokens));
}
