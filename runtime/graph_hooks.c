// Stands in front of the functions in graph_hooks.h: through the linker's --wrap where ggml is linked from source
// (SP_WRAP_GGML), else by being found first by the dynamic loader.
#include "runtime/graph.h"

#include <dlfcn.h>

#ifdef SP_WRAP_GGML
#define HOOK(result, name, ...)                                                                                        \
    __attribute__((weak)) result __real_##name(__VA_ARGS__);                                                           \
    result __wrap_##name(__VA_ARGS__)
#define REAL(name) __real_##name
#elif defined(SP_PRELOAD)
#include "runtime/preload/forward.h"
#define HOOK(result, name, ...) SP_EXPORT result name(__VA_ARGS__)
#define REAL(name) ((__typeof__(&(name))) SP_REAL(name))
#else
#define HOOK(result, name, ...) result name(__VA_ARGS__)
#define REAL(name) ((__typeof__(&(name))) dlsym(RTLD_NEXT, #name))
#endif

HOOK(void, ggml_build_forward_expand, struct ggml_cgraph * cgraph, struct ggml_tensor * tensor) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_build_forward_expand)(cgraph, tensor);
    sp_graph_check(cgraph, first, tensor);
}

HOOK(void, ggml_build_forward_order, struct ggml_cgraph * cgraph, struct ggml_tensor * tensor) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_build_forward_order)(cgraph, tensor);
    sp_graph_check(cgraph, first, tensor);
}

HOOK(struct ggml_tensor *, ggml_build_forward_select, struct ggml_cgraph * cgraph, struct ggml_tensor ** tensors,
     int n_tensors, int idx) {
    int first = ggml_graph_n_nodes(cgraph);
    struct ggml_tensor * selected = REAL(ggml_build_forward_select)(cgraph, tensors, n_tensors, idx);
    for (int i = 0; i < n_tensors; i++) {
        sp_graph_check(cgraph, i ? ggml_graph_n_nodes(cgraph) : first, tensors[i]);
    }
    return selected;
}

HOOK(void, ggml_build_backward_expand, struct ggml_context * ctx, struct ggml_cgraph * cgraph,
     struct ggml_tensor ** grad_accs) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_build_backward_expand)(ctx, cgraph, grad_accs);
    sp_graph_check(cgraph, first, NULL);
}

HOOK(void, ggml_graph_add_node, struct ggml_cgraph * cgraph, struct ggml_tensor * tensor) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_graph_add_node)(cgraph, tensor);
    sp_graph_check(cgraph, first, NULL);
}
