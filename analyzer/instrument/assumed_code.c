#include "analyzer/instrument/assumed_code.h"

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

struct sp_assumed_code sp_assumed_function(struct sp_rewriter * rewriter, LLVMValueRef function,
                                           const struct sp_blocks * blocks) {
    size_t length;
    int index = sp_assumption_find(rewriter->options->assumptions, LLVMGetValueName2(function, &length));
    if (index < 0 || rewriter->options->assumptions->items[index].is_data ||
        rewriter->options->assumptions->items[index].scope == SP_SCOPE_SUMMARY) {
        return (struct sp_assumed_code) {0};
    }
    struct sp_assumed_code assumed = {.assumption = &rewriter->options->assumptions->items[index],
                                      .function = function};
    if (assumed.assumption->scope == SP_SCOPE_LOOPS) {
        assumed.loops = sp_find_simple_loops(blocks);
        assumed.loop_tokens = sp_allocate(assumed.loops.count, sizeof(LLVMValueRef));
    } else {
        LLVMValueRef inputs = assumed.assumption->scope == SP_SCOPE_FILL ? emit_any_term(rewriter, function)
                                                                         : sp_u32(rewriter, SP_DEPENDENT);
        assumed.call_token = emit_begin(rewriter, assumed.assumption, inputs);
    }
    return assumed;
}

static LLVMValueRef emit_if_assumed(struct sp_rewriter * rewriter, LLVMValueRef token, LLVMValueRef assumed_block,
                                    LLVMValueRef traced) {
    return LLVMBuildSelect(rewriter->builder, LLVMBuildIsNotNull(rewriter->builder, token, ""), assumed_block, traced,
                           "");
}

// Made on first need, when the block before the loop already has its hooks.
static LLVMValueRef loop_token(struct sp_rewriter * rewriter, struct sp_assumed_code * assumed, size_t loop) {
    if (!assumed->loop_tokens[loop]) {
        sp_insert_before(rewriter, LLVMGetBasicBlockTerminator(assumed->loops.items[loop].before));
        assumed->loop_tokens[loop] = emit_begin(rewriter, assumed->assumption, sp_u32(rewriter, SP_DEPENDENT));
    }
    return assumed->loop_tokens[loop];
}

void sp_assumed_value(struct sp_rewriter * rewriter, struct sp_assumed_code * assumed, LLVMValueRef instruction,
                      LLVMValueRef next) {
    for (size_t i = 0; i < assumed->loops.count; i++) {
        if (!sp_map_get(&assumed->loops.items[i].members, (uintptr_t) LLVMGetInstructionParent(instruction))) {
            continue;
        }
        LLVMValueRef token = loop_token(rewriter, assumed, i);
        for (size_t leaf = 0; leaf < sp_leaf_count(LLVMTypeOf(instruction)); leaf++) {
            sp_insert_before(rewriter, next);
            LLVMValueRef traced = sp_leaf_shadow(rewriter, instruction, leaf);
            sp_set_leaf_shadow(rewriter, instruction, leaf,
                               emit_if_assumed(rewriter, token, sp_u32(rewriter, SP_DEPENDENT), traced));
        }
    }
}

void sp_assumed_return(struct sp_rewriter * rewriter, const struct sp_assumed_code * assumed) {
    if (assumed->call_token) {
        SP_CALL(rewriter, nothing, "sp_hook_assume_end", assumed->call_token);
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

LLVMValueRef sp_assumed_result(struct sp_rewriter * rewriter, const struct sp_assumed_code * assumed,
                               LLVMValueRef result, size_t leaf) {
    LLVMValueRef traced = sp_leaf_shadow(rewriter, result, leaf);
    if (!assumed->call_token) {
        return traced;
    }
    LLVMValueRef assumed_block = assumed->assumption->scope == SP_SCOPE_FILL
                                     ? emit_fill_result(rewriter, assumed->function, result)
                                     : sp_u32(rewriter, assumed->assumption->independent ? 0 : SP_DEPENDENT);
    return emit_if_assumed(rewriter, assumed->call_token, assumed_block, traced);
}

void sp_assumed_finish(struct sp_rewriter * rewriter, struct sp_assumed_code * assumed) {
    for (size_t i = 0; i < assumed->loops.count; i++) {
        LLVMValueRef token = loop_token(rewriter, assumed, i);
        sp_insert_at_start(rewriter, assumed->loops.items[i].after);
        SP_CALL(rewriter, nothing, "sp_hook_assume_end", token);
        sp_map_clear(&assumed->loops.items[i].members);
    }
    free(assumed->loops.items);
    free((void *) assumed->loop_tokens);
}
