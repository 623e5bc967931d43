// A CUDA backend with no conditions. The tests put some at the marks.
#include "common.cuh"
#include "ggml-backend-impl.h"

static bool supports(const ggml_tensor * node) {
    /* TAKES */
    return node->type == GGML_TYPE_F32;
}

static bool ggml_cuda_compute_forward(ggml_tensor * node) {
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
    return true;
}

static void ggml_cuda_graph_evaluate_and_capture(ggml_cgraph * graph) {
    const ggml_op pair[] = {GGML_OP_MUL_MAT, GGML_OP_SQR};
    for (int i = 0; i < ggml_graph_n_nodes(graph); i++) {
        ggml_tensor * node = ggml_graph_node(graph, i);
        if (ggml_can_fuse(graph, i, pair, 2) && node->src[0]->ne[0] > 10) {
            /* FUSED */
            i++;
        } else {
            ggml_cuda_compute_forward(node);
        }
    }
}

static void compute(ggml_cgraph * graph) {
    static bool is_warm;
    bool captures = is_warm;
    is_warm = true;
    /* CAPTURES */
    if (captures) {
        cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeRelaxed);
    }
    ggml_cuda_graph_evaluate_and_capture(graph);
    if (captures) {
        cudaStreamEndCapture(nullptr, nullptr);
    }
}

extern "C" ggml_backend_t ggml_backend_cuda_init(int) {
    static ggml_backend backend = {supports, compute};
    return &backend;
}
