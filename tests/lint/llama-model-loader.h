#pragma once

#include <llama.h>

#include <map>
#include <string>

struct llama_model_loader {
    struct llama_tensor_weight {
        ggml_tensor * tensor;
    };
    int n_tensors;
    std::map<std::string, llama_tensor_weight> weights_map;
};
