// One accepted finding is reached by 64 call paths. An unrelated fault comes after it.
// run: => fails when n >= 1, by cpu-type
// run: -- -DFEWER => fails when n >= 1, by cpu-type
#include "case.h"

static struct ggml_context * ctx;
static struct ggml_cgraph * graph;

static void tail(void) {
    // shapeproof: ignore[view-bounds] the last row is never read
    struct ggml_tensor * view = ggml_view_2d(ctx, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 8, 4), 4, 4, 32, 24);
    ggml_build_forward_expand(graph, view);
}
static void four(void) {
    tail();
    tail();
    tail();
    tail();
}
static void sixteen(void) {
    four();
    four();
    four();
    four();
}

int main(void) {
    int64_t n = sp_range("n", 1, 64);
    graph = ggml_new_graph(ctx = new_context());
    sixteen();
    sixteen();
    sixteen();
#ifndef FEWER
    sixteen();
#endif
    ggml_build_forward_expand(
        graph, ggml_rms_norm(ctx, ggml_new_tensor_1d(ctx, GGML_TYPE_F16, n), 1e-5f)); // aborts on the CPU
}
