// A harness for shapeproof. Replace build_graph by a call of your own builder, and the ranges by your own settings.
// If the builder is static, or shares its file with main, include that file:
//
//     #define main program_main
//     #include "program.cpp"
//     #undef main
#include <ggml.h>
#include <shapeproof.h>

static void build_graph(struct ggml_context * ctx, int64_t n_tokens, enum ggml_type type) {
    struct ggml_tensor * weights = ggml_new_tensor_2d(ctx, type, 256, 96);
    struct ggml_tensor * input = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 256, n_tokens);
    ggml_build_forward_expand(ggml_new_graph(ctx), ggml_mul_mat(ctx, weights, input));
}

int main(void) {
    // All up to the first sp_range runs once for each choice, so load the model here, without its weights.
    static const char * const types[] = {"f16", "q8_0", NULL};
    const enum ggml_type type = sp_choice("type", types) ? GGML_TYPE_Q8_0 : GGML_TYPE_F16;
    const struct ggml_init_params no_data = {ggml_tensor_overhead() * GGML_DEFAULT_GRAPH_SIZE + ggml_graph_overhead(),
                                             NULL, true};
    struct ggml_context * ctx = ggml_init(no_data);

    build_graph(ctx, sp_range("n_tokens", 1, 8192), type);
    return 0;
}
