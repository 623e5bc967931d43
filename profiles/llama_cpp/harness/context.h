// Creates a context with the settings that the parameters ask for, which builds the worst-case graphs.
#pragma once

#include "model.h"

struct opened_context {
    llama_context * context; // NULL if llama.cpp refuses the settings
    llama_context_params params;
    uint32_t n_outputs_max; // 0 for no limit
    bool samples, is_unified;
};

// With `pins`, the sizes have no formulas.
opened_context open_context(const loaded_model & loaded, bool pins);
