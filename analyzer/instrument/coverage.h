// The parts of one function that an assumption covers.
#pragma once

#include "analyzer/instrument/flow.h"
#include "analyzer/instrument/shadows.h"

struct sp_coverage {
    const struct sp_assumption * assumption; // NULL if there is none
    LLVMValueRef function;
    LLVMValueRef call_token;
    struct sp_loops loops;
    LLVMValueRef * loop_tokens;
};

// Emits at the function's start, once its parameters have shadows.
struct sp_coverage sp_cover_function(struct sp_rewriter * rewriter, LLVMValueRef function,
                                     const struct sp_blocks * blocks);
// Call once an instruction has its shadow; code goes before `next`. What a covered loop computes for the code after it
// is dependent.
void sp_cover_value(struct sp_rewriter * rewriter, struct sp_coverage * coverage, LLVMValueRef instruction,
                    LLVMValueRef next);
// Emits before a return.
void sp_cover_return(struct sp_rewriter * rewriter, const struct sp_coverage * coverage);
LLVMValueRef sp_cover_result(struct sp_rewriter * rewriter, const struct sp_coverage * coverage, LLVMValueRef result,
                             size_t leaf);
// Call last: the ends of loops must not come between an instruction and its hooks.
void sp_cover_finish(struct sp_rewriter * rewriter, struct sp_coverage * coverage);
