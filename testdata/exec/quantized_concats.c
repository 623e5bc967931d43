// Each pair of layouts with contiguous rows, joined along each dimension, in four quantized types.
#include "../case.h"

enum { PACKED, GAP_IN_1, GAP_IN_2, GAP_IN_3, PERMUTED, N_LAYOUTS };

static struct ggml_tensor * operand(struct ggml_context * ctx, enum ggml_type type, int layout) {
    int64_t row = 2 * ggml_blck_size(type), ne[] = {row, 2, 3, 2};
    if (layout == PACKED) {
        return ggml_new_tensor(ctx, type, GGML_MAX_DIMS, ne);
    }
    if (layout == PERMUTED) {
        return ggml_permute(ctx, ggml_new_tensor_4d(ctx, type, row, 3, 2, 2), 0, 2, 1, 3);
    }
    ne[layout - GAP_IN_1] *= 2;
    struct ggml_tensor * whole = ggml_new_tensor(ctx, type, GGML_MAX_DIMS, ne);
    return ggml_view_4d(ctx, whole, row, 2, 3, 2, whole->nb[1], whole->nb[2], whole->nb[3], whole->nb[0]);
}

int main(void) {
    const enum ggml_type types[] = {GGML_TYPE_Q8_0, GGML_TYPE_Q4_0, GGML_TYPE_Q4_K, GGML_TYPE_Q6_K};
    struct ggml_context * ctx = new_context();
    struct ggml_cgraph * graph = ggml_new_graph(ctx);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        for (int pair = 0; pair < N_LAYOUTS * N_LAYOUTS; pair++) {
            struct ggml_tensor * a = operand(ctx, types[i], pair / N_LAYOUTS);
            struct ggml_tensor * b = operand(ctx, types[i], pair % N_LAYOUTS);
            for (int dimension = 0; dimension < GGML_MAX_DIMS; dimension++) {
                ggml_build_forward_expand(graph, ggml_concat(ctx, a, b, dimension));
            }
        }
    }
    ggml_free(ctx);
    return 0;
}
