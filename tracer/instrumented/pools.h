// The memory pools of a prebuilt ggml's contexts, whose sizes and use may depend on the parameters.
#pragma once

#include <ggml.h>

struct sp_pool {
    struct ggml_context * context;
    uint64_t size;
    // Used bytes, less the number that the library itself reports: 0 at this point, but a term.
    uint64_t slack;
};

// NULL for a context that was not seen being made.
struct sp_pool * sp_pool_find(const void * context);
// False if there are too many to follow.
bool sp_pool_add(struct ggml_context * context, uint64_t size);
void sp_pool_remove(const void * context);
bool sp_pool_holds_tensor(const void * object);
