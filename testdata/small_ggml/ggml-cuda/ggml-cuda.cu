// A CUDA backend with no conditions. The tests put some at the marks.
#include "common.cuh"
#include "ggml-backend-impl.h"

static bool supports(const ggml_tensor * node) {
    /* TAKES */
    return node->type == GGML_TYPE_F32;
}

static void compute(ggml_tensor * node) {
    switch (node->op) {
    case GGML_OP_SQR:
        launch_square(node);
        break;
    case GGML_OP_SUM_ROWS:
        launch_sum(node);
        break;
    case GGML_OP_MUL_MAT:
        launch_product(node);
        break;
    default:
        break;
    }
}

extern "C" ggml_backend_t ggml_backend_cuda_init(int) {
    static ggml_backend backend = {supports, compute};
    return &backend;
}
