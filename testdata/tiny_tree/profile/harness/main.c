#include "../../src/tiny.h"

#include <shapeproof.h>
#include <string.h>

int main(int argc, char ** argv) {
    // A real profile would read the file. Here any model pools.
    bool has_model = argc == 3 && strcmp(argv[1], "--model") == 0;
    struct tiny_model model = {has_model || sp_choice("arch", (const char *[]) {"plain", "pooled", NULL}), 32};
    int64_t n_tokens = sp_range("n_tokens", 1, 4096), n_seqs = sp_range("n_seqs", 1, 8);
    struct ggml_context * ctx = ggml_init((struct ggml_init_params) {1 << 20, NULL, true});
    struct ggml_tensor * result = tiny_build(ctx, model, n_tokens, n_seqs);
    if (result) {
        ggml_build_forward_expand(ggml_new_graph(ctx), result);
    }
    return !result;
}
