// Past the limits of 32-bit indices and of a grid's y and z. Running it takes about 25 GiB on the host.
#include "../case.h"

int main(void) {
    struct ggml_context * ctx = new_context();
    struct ggml_tensor * bytes = ggml_new_tensor_2d(ctx, GGML_TYPE_I8, 65539, 32800);
    ggml_build_forward_expand(ggml_new_graph(ctx), ggml_cont(ctx, ggml_view_2d(ctx, bytes, 65537, 32800, 65539, 1)));
    return finish(ctx, ggml_rms_norm(ctx, ggml_new_tensor_3d(ctx, GGML_TYPE_F32, 1024, 16, 70000), 1e-5F));
}
