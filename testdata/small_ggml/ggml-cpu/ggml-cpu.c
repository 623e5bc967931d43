// A CPU backend with no conditions. The tests put some at the marks.
#include <ggml-cpu.h>

#include "../ggml-backend-impl.h"

struct ggml_compute_params {
    int ith, nth;
};

static bool supports(const struct ggml_tensor * node) {
    return node->type == GGML_TYPE_F32;
}

ggml_backend_t ggml_backend_cpu_init(void) {
    static struct ggml_backend backend = {supports, NULL};
    return &backend;
}

struct ggml_threadpool_params ggml_threadpool_params_default(int n_threads) {
    return (struct ggml_threadpool_params) {.n_threads = n_threads};
}

struct ggml_threadpool * ggml_threadpool_new(struct ggml_threadpool_params * params) {
    return (struct ggml_threadpool *) params;
}

struct ggml_cplan ggml_graph_plan(const struct ggml_cgraph * cgraph, int n_threads,
                                  struct ggml_threadpool * threadpool) {
    (void) cgraph;
    /* PLAN */
    return (struct ggml_cplan) {.n_threads = n_threads, .threadpool = threadpool};
}

static void ggml_compute_forward(struct ggml_compute_params * params, struct ggml_tensor * node) {
    /* AHEAD */
    for (int64_t i = params->ith; i < node->ne[0]; i += params->nth) {
        ((float *) node->data)[i] = 0;
    }
}

enum ggml_status ggml_graph_compute(struct ggml_cgraph * cgraph, struct ggml_cplan * cplan) {
    ggml_compute_forward(&(struct ggml_compute_params) {0, cplan->n_threads}, ggml_graph_node(cgraph, 0));
    return GGML_STATUS_SUCCESS;
}
