// Writes a model of any architecture by asking llama.cpp's own loader which tensors it wants.
#pragma once

#include "description.h"

#include <llama.h>

struct tensor_choices {
    ggml_type matrices;
    bool optional; // whether it has the tensors that it may do without
    bool experts;  // whether it must have some
};

// Leaves the point undecided in a tree whose loader cannot be asked.
void need_synthetic_models();
// The work of an attempt: it throws or aborts if the description does not suit the architecture. Returns the header.
const gguf_context * write_synthetic_model(const description & model, const tensor_choices & choices,
                                           const llama_model_params & params, const std::string & path);
