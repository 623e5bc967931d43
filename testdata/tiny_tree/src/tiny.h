// A stand-in for a ggml program, with two architectures and a profile of its own.
#pragma once

#include <ggml.h>

struct tiny_model {
    bool pools;
    int64_t n_embd;
};

// NULL if the batch is refused.
struct ggml_tensor * tiny_build(struct ggml_context * ctx, struct tiny_model model, int64_t n_tokens, int64_t n_seqs);
