// The functions of ggml through which nodes enter a graph.
#pragma once

#define SP_GRAPH_HOOKS                                                                                                 \
    "ggml_build_forward_expand", "ggml_build_forward_order", "ggml_build_forward_select",                              \
        "ggml_build_backward_expand", "ggml_graph_add_node"
