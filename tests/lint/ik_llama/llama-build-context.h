#pragma once

#include <llama-context.h>

struct llm_build_context {
    static ggml_cgraph * llama_build_graph(llama_context & context, const llama_batch & batch, bool worst_case);
};
