// Views that reach cuBLAS in ggml, and are right there.
#include "../case.h"

static struct ggml_context * ctx;
static struct ggml_cgraph * graph;

static struct ggml_tensor * rows_of(struct ggml_tensor * matrix, size_t first, int64_t count) {
    return ggml_view_2d(ctx, matrix, matrix->ne[0], count, matrix->nb[1], first * matrix->nb[1]);
}

static void multiply(struct ggml_tensor * a, struct ggml_tensor * b, const char * name) {
    ggml_build_forward_expand(graph, ggml_set_name(ggml_mul_mat(ctx, a, b), name));
}

static void multiply_slices(enum ggml_type type, int64_t k, bool is_computed) {
    struct ggml_tensor * weights = ggml_new_tensor_2d(ctx, type, k, 16);
    multiply(rows_of(is_computed ? ggml_dup(ctx, weights) : weights, 4, 8),
             rows_of(ggml_new_tensor_2d(ctx, GGML_TYPE_F32, k, 64), 8, 32), ggml_type_name(type));
}

static void multiply_permuted(int64_t k, int64_t n, const char * name) {
    multiply(ggml_new_tensor_2d(ctx, GGML_TYPE_F32, k, 8),
             ggml_permute(ctx, ggml_new_tensor_3d(ctx, GGML_TYPE_F32, k, 2, n), 0, 2, 1, 3), name);
}

int main(void) {
    ctx = new_context();
    graph = ggml_new_graph(ctx);
    multiply_slices(GGML_TYPE_F16, 64, false);
    multiply_slices(GGML_TYPE_Q8_0, 64, true);
    multiply_slices(GGML_TYPE_Q4_K, 256, true);
    multiply_slices(GGML_TYPE_IQ1_M, 256, false);
    multiply_permuted(64, 32, "permuted");
    multiply_permuted(63, 1, "permuted, one row");
    ggml_free(ctx);
    return 0;
}
