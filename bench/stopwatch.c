// Preloaded twice, before and after libshapeproof.so, to time what that adds in a real program.
#include <ggml-backend.h>

#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

#define NEXT(name) ((__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

// The first copy's definition serves both.
struct stopwatch {
    double started, build_started;
    double checking, first_checking, building, computing;
    long nodes, first_nodes, built_nodes;
} sp_stopwatch;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double) time.tv_sec + (double) time.tv_nsec * 1e-9;
}

#ifdef SP_OUTER

struct ggml_cgraph * ggml_new_graph_custom(struct ggml_context * ctx, size_t size, bool grads) {
    struct ggml_cgraph * graph = NEXT(ggml_new_graph_custom)(ctx, size, grads);
    sp_stopwatch.build_started = now();
    return graph;
}

bool ggml_backend_sched_alloc_graph(ggml_backend_sched_t sched, struct ggml_cgraph * graph) {
    sp_stopwatch.building += now() - sp_stopwatch.build_started;
    sp_stopwatch.built_nodes += ggml_graph_n_nodes(graph);
    return NEXT(ggml_backend_sched_alloc_graph)(sched, graph);
}

enum ggml_status ggml_backend_sched_graph_compute_async(ggml_backend_sched_t sched, struct ggml_cgraph * graph) {
    __typeof__(&ggml_backend_sched_graph_compute_async) next = NEXT(ggml_backend_sched_graph_compute_async);
    sp_stopwatch.started = now();
    enum ggml_status status = next(sched, graph);
    sp_stopwatch.computing += now() - sp_stopwatch.started;
    return status;
}

__attribute__((destructor)) static void report(void) {
    const struct stopwatch * s = &sp_stopwatch;
    fprintf(stderr, "\nstopwatch %.9f %ld %.9f %ld %.9f %ld %.9f\n", s->checking, s->nodes, s->first_checking,
            s->first_nodes, s->building, s->built_nodes, s->computing);
}

#else

enum ggml_status ggml_backend_sched_graph_compute_async(ggml_backend_sched_t sched, struct ggml_cgraph * graph) {
    sp_stopwatch.checking += now() - sp_stopwatch.started;
    sp_stopwatch.nodes += ggml_graph_n_nodes(graph);
    if (!sp_stopwatch.first_nodes) {
        sp_stopwatch.first_nodes = sp_stopwatch.nodes;
        sp_stopwatch.first_checking = sp_stopwatch.checking;
    }
    return NEXT(ggml_backend_sched_graph_compute_async)(sched, graph);
}

#endif
