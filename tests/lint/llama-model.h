#pragma once

#include "llama-graph.h"

struct llama_model {
    ggml_cgraph * build_graph(const llm_graph_params & params) const;
};
