// Positions index a learned table, which has a row for each trained position. Nothing keeps the context that short, so
// get_rows is given a row that is not there (after koboldcpp issue 1652). The CPU aborts; CUDA reads past the table.
// The positions are written once the graph is built and allocated: in place, or with UPLOAD through the backend.
// The first five lines have few enough points to be run one by one; the last two do not.
// run: --set n_ctx=4096 --set n_past=1000..1030 => fails when n_past + n_tokens > 1024
// run: --set n_ctx=4096 --set n_past=1000..1030 -- -DUPLOAD => fails when n_past + n_tokens > 1024
// run: --set n_ctx=1024 --set n_past=1000..1030 => proved
// run: --set n_ctx=4096 --set n_past=1000..1030 -- -DFIXED => proved
// run: --set n_ctx=4096 --set n_past=1000..1030 -- -DFIXED -DUPLOAD => proved
// run: --timeout 20 => fails when n_past + n_tokens > 1024
// run: --timeout 20 -- -DFIXED => proved
#include "case.h"

#include <ggml-alloc.h>
#include <ggml-backend.h>

enum { N_TRAINED = 1024, N_UBATCH = 16 };

int main(void) {
    int64_t n_ctx = sp_range("n_ctx", 256, 8192);
    int64_t n_past = sp_range("n_past", 0, 8191);
    int64_t n_tokens = sp_range("n_tokens", 1, N_UBATCH);
#ifdef FIXED
    n_ctx = n_ctx < N_TRAINED ? n_ctx : N_TRAINED;
#endif
    if (n_past + n_tokens > n_ctx) {
        return 1; // the context is full
    }

    struct ggml_context * ctx = new_context();
    struct ggml_tensor * table = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 64, N_TRAINED);
    struct ggml_tensor * positions = ggml_new_tensor_1d(ctx, GGML_TYPE_I32, n_tokens);
    struct ggml_cgraph * graph = ggml_new_graph(ctx);
    ggml_set_input(positions);
    ggml_build_forward_expand(graph, ggml_get_rows(ctx, table, positions));

    ggml_backend_buffer_t buffer = ggml_backend_alloc_ctx_tensors_from_buft(ctx, ggml_backend_cpu_buffer_type());
#ifdef UPLOAD
    int32_t values[N_UBATCH];
#else
    int32_t * values = positions->data;
#endif
    for (int64_t i = 0; i < n_tokens; i++) {
        values[i] = n_past + i;
    }
#ifdef UPLOAD
    ggml_backend_tensor_set(positions, values, 0, n_tokens * sizeof *values);
#endif

    // A program would compute the graph here.
    ggml_backend_buffer_free(buffer);
    ggml_free(ctx);
    return 0;
}
