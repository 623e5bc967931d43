// Creates a context with the settings that the parameters ask for, which builds the worst-case graphs.
#pragma once

#include "model.h"

struct opened_context {
    llama_context * context; // NULL if llama.cpp refuses the settings
    llama_context_params params;
    uint32_t n_outputs_max; // 0 for no limit
    bool samples, is_unified;
};

struct server_choices {
    const llama_context_params * params; // NULL with no server. They give what no parameter stands for.
    uint32_t least_context;              // that it may choose if the command line has none
};

// With `pins`, the sizes have no formulas.
opened_context open_context(const loaded_model & loaded, const server_choices & server, bool pins);
// The values of the parameters with which open_context arrives at these.
std::vector<std::pair<const char *, std::string>> describe_context(const llama_context_params & params);
