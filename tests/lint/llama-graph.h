#pragma once

#include "llama-batch.h"

#include <llama.h>

#include <vector>

struct llama_cross {
    int64_t n_embd, n_enc;
    std::vector<float> v_embd;
};

struct llm_graph_result {
    explicit llm_graph_result(int64_t max_nodes);
    void reset();
    int64_t get_max_nodes() const;
    ggml_cgraph * get_gf() const;
    std::vector<void *> inputs;
    ggml_context * get_ctx() const;
    ggml_tensor * get_logits() const;
};

struct llama_cparams {
    llama_context * ctx_other;
    uint32_t n_ctx;
    bool auto_fa, causal_attn;
};

struct llm_graph_params {
    llama_cparams cparams;
    llama_ubatch ubatch;
    const llama_cross * cross;
    uint32_t n_outputs;
    std::vector<llama_sampler *> samplers;
    llm_graph_result * res;
};
