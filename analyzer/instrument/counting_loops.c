// Finds the loops `for (i = 0; i < n; i++)` that carry no other variable, for tracer/loop_summary.c.
#include "analyzer/instrument/flow.h"
#include "analyzer/instrument/passes.h"

#include <stdlib.h>

struct counting {
    LLVMValueRef branch, test, index, step;
    LLVMValueRef compared; // the index, or its extension
};

static bool is_number(LLVMValueRef value, uint64_t number) {
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == number;
}

static bool find_step(struct counting * loop) {
    for (unsigned i = 0; LLVMCountIncoming(loop->index) == 2 && i < 2; i++) {
        LLVMValueRef step = LLVMGetIncomingValue(loop->index, i);
        if (is_number(LLVMGetIncomingValue(loop->index, 1 - i), 0) && LLVMGetInstructionOpcode(step) == LLVMAdd &&
            LLVMGetOperand(step, 0) == loop->index && is_number(LLVMGetOperand(step, 1), 1) && sp_has_one_use(step)) {
            loop->step = step;
        }
    }
    return loop->step;
}

static bool find_counting(LLVMBasicBlockRef header, struct counting * loop) {
    *loop = (struct counting) {.branch = LLVMGetBasicBlockTerminator(header), .index = LLVMGetFirstInstruction(header)};
    if (!LLVMIsAPHINode(loop->index) || LLVMIsAPHINode(LLVMGetNextInstruction(loop->index)) ||
        !LLVMIsABranchInst(loop->branch) || !LLVMIsConditional(loop->branch)) {
        return false;
    }
    loop->test = LLVMGetCondition(loop->branch);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(loop->test);
    if ((predicate != LLVMIntULT && predicate != LLVMIntSLT) || !sp_has_one_use(loop->test)) {
        return false;
    }
    loop->compared = LLVMGetOperand(loop->test, 0);
    bool is_extended = (LLVMIsAZExtInst(loop->compared) || LLVMIsASExtInst(loop->compared)) &&
                       LLVMGetOperand(loop->compared, 0) == loop->index && sp_has_one_use(loop->compared);
    return (is_extended || loop->compared == loop->index) && sp_word_width(LLVMTypeOf(loop->compared)) &&
           find_step(loop);
}

// False if the index is read anywhere but in the body, where it would tell the number of iterations.
static bool list_readers(const struct counting * loop, struct sp_values * readers) {
    struct sp_map outside =
        sp_blocks_reached(LLVMGetSuccessor(loop->branch, 1), LLVMGetInstructionParent(loop->branch));
    bool is_confined = true;
    for (LLVMUseRef use = LLVMGetFirstUse(loop->index); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user != loop->step && user != loop->test && user != loop->compared) {
            is_confined &= !sp_map_get(&outside, (uintptr_t) LLVMGetInstructionParent(user));
            SP_PUSH(readers, user);
        }
    }
    sp_map_clear(&outside);
    return is_confined;
}

static void mark(struct sp_rewriter * rewriter, const struct counting * loop, const struct sp_values * readers,
                 unsigned assumption) {
    LLVMBuilderRef builder = rewriter->builder;
    LLVMTypeRef type = LLVMTypeOf(loop->index);
    sp_insert_before(rewriter, loop->branch);
    LLVMValueRef index = sp_emit_word(rewriter, loop->index),
                 end = LLVMBuildIntCast2(builder, LLVMGetOperand(loop->test, 1), rewriter->i64,
                                         LLVMGetICmpPredicate(loop->test) == LLVMIntSLT, "");
    LLVMValueRef iteration = SP_CALL(rewriter, i32, "sp_trace_iteration", sp_emit_word(rewriter, loop->test), index,
                                     end, sp_u32(rewriter, sp_word_width(type)), sp_u32(rewriter, assumption),
                                     sp_u32(rewriter, rewriter->options->assumptions->items[assumption].independent));
    LLVMSetCondition(loop->branch, LLVMBuildIsNotNull(builder, iteration, ""));
    index = LLVMBuildTrunc(builder, SP_CALL(rewriter, i64, "sp_trace_index", iteration, index), type, "");
    for (size_t i = 0; i < readers->count; i++) {
        for (unsigned j = 0; j < (unsigned) LLVMGetNumOperands(readers->items[i]); j++) {
            if (LLVMGetOperand(readers->items[i], j) == loop->index) {
                LLVMSetOperand(readers->items[i], j, index);
            }
        }
    }
}

void sp_mark_counting_loops(struct sp_rewriter * rewriter, LLVMValueRef function) {
    const struct sp_assumptions * assumptions = rewriter->options->assumptions;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        size_t length;
        struct counting loop;
        struct sp_values readers = {0};
        int found =
            find_counting(block, &loop) ? sp_assumption_find(assumptions, LLVMGetValueName2(function, &length)) : -1;
        if (found >= 0 && assumptions->items[found].scope == SP_SCOPE_SUMMARY && list_readers(&loop, &readers)) {
            mark(rewriter, &loop, &readers, (unsigned) found);
        }
        free((void *) readers.items);
    }
}
