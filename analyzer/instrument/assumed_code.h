// The parts of one function that an assumption names.
#pragma once

#include "analyzer/instrument/flow.h"
#include "analyzer/instrument/shadows.h"

struct sp_assumed_code {
    const struct sp_assumption * assumption; // NULL if there is none
    LLVMValueRef function;
    LLVMValueRef call_token;
    struct sp_loops loops;
    LLVMValueRef * loop_tokens;
};

// Emits at the function's start, once its parameters have shadows.
struct sp_assumed_code sp_assumed_function(struct sp_rewriter * rewriter, LLVMValueRef function,
                                           const struct sp_blocks * blocks);
// Call once an instruction has its shadow; code goes before `next`. What an assumed loop computes for the code after it
// is dependent.
void sp_assumed_value(struct sp_rewriter * rewriter, struct sp_assumed_code * assumed, LLVMValueRef instruction,
                      LLVMValueRef next);
// Emits before a return.
void sp_assumed_return(struct sp_rewriter * rewriter, const struct sp_assumed_code * assumed);
LLVMValueRef sp_assumed_result(struct sp_rewriter * rewriter, const struct sp_assumed_code * assumed,
                               LLVMValueRef result, size_t leaf);
// Call last: the ends of loops must not come between an instruction and its hooks.
void sp_assumed_finish(struct sp_rewriter * rewriter, struct sp_assumed_code * assumed);
