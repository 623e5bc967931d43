#pragma once

#include "llama-batch.h"

#include <llama.h>

#include <vector>

struct llama_cross {
    int64_t n_embd, n_enc;
    std::vector<float> v_embd;
};

struct llm_graph_result {
    ggml_context * get_ctx() const;
};

struct llm_graph_params {
    llama_ubatch ubatch;
    const llama_cross * cross;
    uint32_t n_outputs;
    llm_graph_result * res;
};
