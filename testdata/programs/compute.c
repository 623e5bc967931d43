// An ordinary ggml program for `shapeproof run`. Usage: compute ENTRY GRAPH [STATUS]
#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <ggml-cpu.h>
#ifdef CALLS_CHECK
#include <shapeproof_check.h>
#endif

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N_WORKERS = 4, N_ROUNDS = 20 };

static const char *entry, *kind;

static bool is(const char * a, const char * b) {
    return strcmp(a, b) == 0;
}

static struct ggml_tensor * build(struct ggml_context * ctx) {
    struct ggml_tensor * cache = ggml_set_name(ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 8, 4), "cache");
    ggml_set_input(cache);
    if (is(kind, "mismatch")) {
        return ggml_mul_mat(ctx, cache, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 9, 2));
    }
    if (is(kind, "bad-axis")) {
        return ggml_concat(ctx, cache, cache, -1);
    }
    struct ggml_tensor * rows = ggml_view_2d(ctx, cache, 4, 4, cache->nb[1], is(kind, "overrun") ? 20 : 16);
    return is(kind, "gapped") ? ggml_sqr(ctx, rows) : ggml_cont(ctx, rows);
}

static void compute_scheduled(ggml_backend_t backend, struct ggml_cgraph * graph) {
    ggml_backend_sched_t sched = ggml_backend_sched_new(&backend, NULL, 1, GGML_DEFAULT_GRAPH_SIZE, false, false);
    if (is(entry, "allocated")) {
        ggml_backend_sched_alloc_graph(sched, graph);
    }
    (is(entry, "allocated") ? ggml_backend_sched_graph_compute_async : ggml_backend_sched_graph_compute)(sched, graph);
    for (int i = 0; is(entry, "reused") && i < N_ROUNDS; i++) {
        ggml_graph_node(graph, 0)->nb[1] += is(kind, "stretched") && i == N_ROUNDS - 1 ? sizeof(float) : 0;
        ggml_backend_sched_graph_compute(sched, graph);
    }
    ggml_backend_sched_free(sched);
}

static void * compute(void * unused) {
    bool is_plain = is(entry, "plain");
    struct ggml_context * ctx = ggml_init((struct ggml_init_params) {1 << 20, NULL, !is_plain});
    struct ggml_cgraph * graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, build(ctx));
#ifdef CALLS_CHECK
    sp_check_graph(graph, NULL);
#endif
    ggml_backend_t backend = ggml_backend_cpu_init();
    ggml_backend_cpu_set_n_threads(backend, 1);
    if (is_plain) {
        ggml_graph_compute_with_ctx(ctx, graph, 1);
    } else if (is(entry, "backend")) {
        ggml_backend_alloc_ctx_tensors(ctx, backend);
        ggml_backend_graph_compute(backend, graph);
    } else {
        compute_scheduled(backend, graph);
    }
    ggml_backend_free(backend);
    ggml_free(ctx);
    return unused;
}

static void * compute_often(void * unused) {
    for (int i = 0; i < N_ROUNDS; i++) {
        compute(unused);
    }
    return unused;
}

int main(int argc, char ** argv) {
    if (argc < 3) {
        return 2;
    }
    entry = argv[1];
    kind = argv[2];
    compute(NULL);
    pthread_t threads[N_WORKERS] = {0};
    for (int i = 0; is(entry, "threads") && i < N_WORKERS; i++) {
        pthread_create(&threads[i], NULL, compute_often, NULL);
    }
    for (int i = 0; is(entry, "threads") && i < N_WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    if (is(entry, "fork") && fork() == 0) {
        compute(NULL);
        _exit(0);
    }
    wait(NULL);
    puts("computed");
    return argc > 3 ? (int) strtol(argv[3], NULL, 10) : 0;
}
