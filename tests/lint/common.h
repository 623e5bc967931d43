#pragma once

#include <llama.h>

#include <algorithm>
#include <string>
#include <vector>

struct common_params_model {
    std::string path, url, hf_repo;
};

struct common_cpu_params {
    int n_threads;
};

struct common_params {
    common_params_model model, mmproj;
    common_cpu_params cpuparams, cpuparams_batch;
    std::vector<ggml_backend_dev_t> devices;
    std::vector<llama_model_tensor_buft_override> tensor_buft_overrides;
    std::vector<std::string> api_keys, lora_adapters;
    std::string hf_token, ssl_file_key, ssl_file_cert;
    int n_gpu_layers, main_gpu, numa;
    float tensor_split[1];
    llama_split_mode split_mode;
    bool ctx_shift;
};

llama_context_params common_context_params_to_llama(const common_params & params);
