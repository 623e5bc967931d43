#pragma once

#include <ggml-backend.h>

using llama_token = int32_t;
struct llama_model;

struct llama_model_params {
    bool use_mmap;
};

struct llama_context_params {
    uint32_t seed, n_ctx, n_batch, n_ubatch;
    ggml_type type_k, type_v;
    bool flash_attn, fused_moe_up_gate, fused_up_gate, fused_mmad;
};

struct llama_context {
    llama_context_params cparams;
    struct {
        uint32_t head, size, n;
    } kv_self;
    int32_t n_outputs;
};

struct llama_batch {
    int32_t n_tokens;
    llama_token * token;
};

void llama_backend_init();
void llama_log_set(ggml_log_callback callback, void * context);
llama_model_params llama_model_default_params();
llama_context_params llama_context_default_params();
llama_model * llama_model_load_from_file(const char * path, llama_model_params params);
llama_context * llama_init_from_model(llama_model * model, llama_context_params params);
