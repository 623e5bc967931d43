// Checks the nodes that enter a graph through the functions in graph_hooks.h.
#include "runtime/ggml/hook.h"
#include "runtime/harness/building.h"

HOOK(void, ggml_build_forward_expand, struct ggml_cgraph * cgraph, struct ggml_tensor * tensor) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_build_forward_expand)(cgraph, tensor);
    sp_check_new_nodes(cgraph, first, tensor);
}

HOOK(void, ggml_build_forward_order, struct ggml_cgraph * cgraph, struct ggml_tensor * tensor) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_build_forward_order)(cgraph, tensor);
    sp_check_new_nodes(cgraph, first, tensor);
}

HOOK(struct ggml_tensor *, ggml_build_forward_select, struct ggml_cgraph * cgraph, struct ggml_tensor ** tensors,
     int n_tensors, int idx) {
    int first = ggml_graph_n_nodes(cgraph);
    struct ggml_tensor * selected = REAL(ggml_build_forward_select)(cgraph, tensors, n_tensors, idx);
    for (int i = 0; i < n_tensors; i++) {
        sp_check_new_nodes(cgraph, i ? ggml_graph_n_nodes(cgraph) : first, tensors[i]);
    }
    return selected;
}

HOOK(void, ggml_build_backward_expand, struct ggml_context * ctx, struct ggml_cgraph * cgraph,
     struct ggml_tensor ** grad_accs) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_build_backward_expand)(ctx, cgraph, grad_accs);
    sp_check_new_nodes(cgraph, first, NULL);
}

HOOK(void, ggml_graph_add_node, struct ggml_cgraph * cgraph, struct ggml_tensor * tensor) {
    int first = ggml_graph_n_nodes(cgraph);
    REAL(ggml_graph_add_node)(cgraph, tensor);
    sp_check_new_nodes(cgraph, first, NULL);
}
