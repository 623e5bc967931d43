#include "analyzer/instrument/coverage.h"

#include <stdlib.h>

static LLVMValueRef emit_begin(struct sp_rewriter * rewriter, const struct sp_assumption * assumption,
                               LLVMValueRef inputs) {
    return SP_CALL(rewriter, i32, "sp_hook_assume_begin",
                   sp_u32(rewriter, (uint64_t) (assumption - rewriter->options->assumptions->items)),
                   sp_u32(rewriter, assumption->independent), inputs);
}

static LLVMValueRef emit_any_term(struct sp_rewriter * rewriter, LLVMValueRef function) {
    LLVMValueRef any = rewriter->no_term;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        any = sp_emit_join(rewriter, any, LLVMGetParam(function, i));
    }
    return any;
}

struct sp_coverage sp_cover_function(struct sp_rewriter * rewriter, LLVMValueRef function,
                                     const struct sp_blocks * blocks) {
    size_t length;
    int index = sp_assumption_find(rewriter->options->assumptions, LLVMGetValueName2(function, &length));
    if (index < 0 || rewriter->options->assumptions->items[index].scope == SP_SCOPE_TURNS) {
        return (struct sp_coverage) {0};
    }
    struct sp_coverage coverage = {.assumption = &rewriter->options->assumptions->items[index], .function = function};
    if (coverage.assumption->scope == SP_SCOPE_LOOPS) {
        coverage.loops = sp_find_simple_loops(blocks);
        coverage.loop_tokens = sp_allocate(coverage.loops.count, sizeof(LLVMValueRef));
    } else {
        LLVMValueRef inputs = coverage.assumption->scope == SP_SCOPE_FILL ? emit_any_term(rewriter, function)
                                                                          : sp_u32(rewriter, SP_DEPENDENT);
        coverage.call_token = emit_begin(rewriter, coverage.assumption, inputs);
    }
    return coverage;
}

static LLVMValueRef emit_if_covered(struct sp_rewriter * rewriter, LLVMValueRef token, LLVMValueRef covered,
                                    LLVMValueRef traced) {
    return LLVMBuildSelect(rewriter->builder, LLVMBuildIsNotNull(rewriter->builder, token, ""), covered, traced, "");
}

// Made on first need, when the block before the loop already has its hooks.
static LLVMValueRef loop_token(struct sp_rewriter * rewriter, struct sp_coverage * coverage, size_t loop) {
    if (!coverage->loop_tokens[loop]) {
        sp_insert_before(rewriter, LLVMGetBasicBlockTerminator(coverage->loops.items[loop].before));
        coverage->loop_tokens[loop] = emit_begin(rewriter, coverage->assumption, sp_u32(rewriter, SP_DEPENDENT));
    }
    return coverage->loop_tokens[loop];
}

void sp_cover_value(struct sp_rewriter * rewriter, struct sp_coverage * coverage, LLVMValueRef instruction,
                    LLVMValueRef next) {
    for (size_t i = 0; i < coverage->loops.count; i++) {
        if (!sp_map_get(&coverage->loops.items[i].members, (uintptr_t) LLVMGetInstructionParent(instruction))) {
            continue;
        }
        LLVMValueRef token = loop_token(rewriter, coverage, i);
        for (size_t leaf = 0; leaf < sp_leaf_count(LLVMTypeOf(instruction)); leaf++) {
            sp_insert_before(rewriter, next);
            LLVMValueRef traced = sp_leaf_shadow(rewriter, instruction, leaf);
            sp_set_leaf_shadow(rewriter, instruction, leaf,
                               emit_if_covered(rewriter, token, sp_u32(rewriter, SP_DEPENDENT), traced));
        }
    }
}

void sp_cover_return(struct sp_rewriter * rewriter, const struct sp_coverage * coverage) {
    if (coverage->call_token) {
        SP_CALL(rewriter, nothing, "sp_hook_assume_end", coverage->call_token);
    }
}

static LLVMValueRef emit_fill_result(struct sp_rewriter * rewriter, LLVMValueRef function, LLVMValueRef end) {
    if (LLVMCountParams(function) >= 2 && sp_is_pointer(end)) {
        LLVMValueRef start = LLVMGetParam(function, 0), count = LLVMGetParam(function, 1);
        if (sp_is_pointer(start) && LLVMTypeOf(count) == rewriter->i64) {
            return SP_CALL(rewriter, i32, "sp_hook_fill_result", sp_emit_word(rewriter, end),
                           sp_shadow_of(rewriter, start), sp_emit_word(rewriter, start), sp_shadow_of(rewriter, count),
                           count);
        }
    }
    return sp_u32(rewriter, SP_DEPENDENT);
}

LLVMValueRef sp_cover_result(struct sp_rewriter * rewriter, const struct sp_coverage * coverage, LLVMValueRef result,
                             size_t leaf) {
    LLVMValueRef traced = sp_leaf_shadow(rewriter, result, leaf);
    if (!coverage->call_token) {
        return traced;
    }
    LLVMValueRef covered = coverage->assumption->scope == SP_SCOPE_FILL
                               ? emit_fill_result(rewriter, coverage->function, result)
                               : sp_u32(rewriter, coverage->assumption->independent ? 0 : SP_DEPENDENT);
    return emit_if_covered(rewriter, coverage->call_token, covered, traced);
}

void sp_cover_finish(struct sp_rewriter * rewriter, struct sp_coverage * coverage) {
    for (size_t i = 0; i < coverage->loops.count; i++) {
        LLVMValueRef token = loop_token(rewriter, coverage, i);
        sp_insert_at_start(rewriter, coverage->loops.items[i].after);
        SP_CALL(rewriter, nothing, "sp_hook_assume_end", token);
        sp_map_clear(&coverage->loops.items[i].members);
    }
    free(coverage->loops.items);
    free((void *) coverage->loop_tokens);
}
