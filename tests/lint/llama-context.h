#pragma once

#include "llama-graph.h"

struct llama_context {
    uint32_t graph_max_nodes(uint32_t n_tokens) const;
    const llama_cparams & get_cparams() const;
};
