// A program that reports a fatal error and then exits has still aborted. So has one whose signal handler exits.
// run: => fails when n_tokens % 5 != 0
// run: -- -DSIGNAL => fails when n_tokens % 5 != 0
#include "case.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void fatal(const char * message) {
    fprintf(stderr, "fatal: %s\n", message);
    exit(1);
}
static void on_signal(int number) {
    _Exit(128 + number);
}

int main(void) {
#ifdef SIGNAL
    signal(SIGABRT, on_signal);
#else
    ggml_set_abort_callback(fatal);
#endif
    int64_t n_tokens = sp_range("n_tokens", 1, 512);
    struct ggml_context * ctx = new_context();
    return finish(ctx, ggml_mul_mat(ctx, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_tokens, 8),
                                    ggml_new_tensor_2d(ctx, GGML_TYPE_F32, (n_tokens + 4) / 5 * 5, 5)));
}
