// Seeded calls of ggml's functions, each a few changes away from a valid one.
#pragma once

#include "base/text.h"
#include "runtime/ggml/call.h"

struct trial {
    const struct sp_contract * contract;
    bool in_place;
    void * function;
    int64_t arguments[SP_MAX_CALL_ARGUMENTS]; // as sp_read_call takes them
    char * description;
};

// False if the linked ggml has no such function, or has it with other arguments.
bool trial_start(struct trial * trial, const struct sp_contract * contract, bool in_place);
// Makes new arguments in the context. Every fourth number gives the valid call.
void trial_draw(struct trial * trial, struct ggml_context * context, uint64_t number);
// False if ggml aborts or traps.
bool trial_call(const struct trial * trial, int64_t * result);
