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
    ggml_tensor * get_logits() const;
};

struct llama_cparams {
    llama_context * ctx_other;
    uint32_t n_ctx;
    bool auto_fa;
};

struct llm_graph_params {
    llama_cparams cparams;
    llama_ubatch ubatch;
    const llama_cross * cross;
    uint32_t n_outputs;
    llm_graph_result * res;
};
