// Loads the model that the parameters ask for, or the user's, with no weights.
#pragma once

#include <llama.h>

#include <string>
#include <utility>
#include <vector>

struct loaded_model {
    llama_model * model;
    llama_model * target; // the model that a draft model borrows from; may be NULL
    bool is_real, takes_embeddings, predicts_ahead;
    bool has_only_windows; // no published model is like that, and its empty full cache cannot be shifted
    bool takes_both;       // each token with its target's state
    std::vector<const ggml_tensor *> needed; // the weights that a context's graph must read
    std::string stem;                        // of the file in which it is saved; may be empty
};

// `chosen` is what a server passes to llama.cpp, or NULL.
loaded_model load_model(const llama_model_params * chosen);
llama_model * load_draft(const char * path, const llama_model_params & chosen);

using tensor_list = std::vector<std::pair<std::string, ggml_tensor *>>;
const tensor_list & tensors_of(const llama_model * model);
