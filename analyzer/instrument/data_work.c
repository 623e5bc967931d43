// Lets a trace leave out work on pixels and samples, where an assumption says that it decides nothing.
#include "analyzer/instrument/flow.h"
#include "analyzer/instrument/passes.h"
#include "analyzer/instrument/shadows.h"

#include <stdlib.h>
#include <string.h>

// A list that grows has a length, which is no data.
static bool may_allocate_or_build(LLVMValueRef instruction, struct sp_map * seen) {
    LLVMValueRef callee = sp_is_call(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    if (!callee || sp_map_get(seen, (uintptr_t) callee)) {
        return false;
    }
    sp_map_put(seen, (uintptr_t) callee, callee);
    const char * name = sp_callee_name(instruction);
    bool does = !sp_equal(name, "ggml_abort") &&
                sp_strings_match(SP_STRINGS("", "_Zn[wa]m*", "ggml_*", "*_M_start_thread*", "*thread4join*"), name);
    struct sp_values body = sp_is_defined_here(callee) && !sp_starts_with(name, "ggml_") ? sp_instructions_of(callee)
                                                                                         : (struct sp_values) {0};
    for (size_t i = 0; !does && i < body.count; i++) {
        does = may_allocate_or_build(body.items[i], seen);
    }
    free(body.items);
    return does;
}

static bool is_inside(const struct sp_map * members, LLVMValueRef instruction) {
    return sp_map_get(members, (uintptr_t) LLVMGetInstructionParent(instruction));
}

// Of a variable, a plain store or the end of its life is no use.
static bool is_used_outside(const struct sp_map * members, LLVMValueRef value) {
    bool is_used = false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && !is_used; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool only_sets = LLVMIsAAllocaInst(value) && ((LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != value) ||
                                                      sp_starts_with(sp_callee_name(user), "llvm.lifetime."));
        is_used = !only_sets && !is_inside(members, user);
    }
    return is_used;
}

// Whether the code behind the loop could read a count or an address from it.
static bool hands_on(const struct sp_map * members, LLVMValueRef instruction) {
    if (!LLVMIsAStoreInst(instruction)) {
        return !sp_is_float(LLVMTypeOf(instruction)) && is_used_outside(members, instruction);
    }
    LLVMValueRef place = LLVMGetOperand(instruction, 1);
    while (LLVMIsAGetElementPtrInst(place) &&
           LLVMIsAConstant(LLVMGetOperand(place, (unsigned) LLVMGetNumOperands(place) - 1))) {
        place = LLVMGetOperand(place, 0);
    }
    return LLVMIsAAllocaInst(place) && !sp_is_float(LLVMTypeOf(LLVMGetOperand(instruction, 0))) &&
           is_used_outside(members, place);
}

static bool works_on_data(const struct sp_blocks * blocks, const struct sp_map * members) {
    struct sp_map seen = {0};
    bool does = true;
    for (size_t i = 0; i < blocks->count; i++) {
        for (LLVMValueRef next =
                 sp_map_get(members, (uintptr_t) blocks->items[i]) ? LLVMGetFirstInstruction(blocks->items[i]) : NULL;
             does && next; next = LLVMGetNextInstruction(next)) {
            does = !hands_on(members, next) && !may_allocate_or_build(next, &seen);
        }
    }
    sp_map_clear(&seen);
    return does;
}

// `fill` is the function, if its first two arguments decide.
static LLVMValueRef emit_question(struct sp_rewriter * rewriter, int assumption, LLVMValueRef fill) {
    LLVMValueRef index = sp_u32(rewriter, (uint64_t) assumption);
    return LLVMBuildIsNotNull(rewriter->builder,
                              fill ? SP_CALL(rewriter, i32, "sp_trace_skips_filling", index,
                                             sp_emit_word(rewriter, LLVMGetParam(fill, 0)),
                                             sp_emit_word(rewriter, LLVMGetParam(fill, 1)))
                                   : SP_CALL(rewriter, i32, "sp_trace_skips_data", index),
                              "");
}

// A loop is left at its first test, so that what it hands on keeps its first value.
static void skip_loops(struct sp_rewriter * rewriter, LLVMValueRef function, int assumption) {
    struct sp_blocks blocks = sp_blocks_in_order(function);
    for (size_t i = 0; i < blocks.count; i++) {
        struct sp_map members = sp_natural_loop(&blocks, blocks.items[i]);
        LLVMValueRef test = sp_only_exit(&blocks, &members);
        if (test && LLVMIsABranchInst(test) && sp_map_get(&members, (uintptr_t) LLVMGetSuccessor(test, 0)) &&
            works_on_data(&blocks, &members)) {
            sp_insert_before(rewriter, test);
            LLVMValueRef skips = emit_question(rewriter, assumption, NULL), goes_on = LLVMGetCondition(test);
            LLVMSetCondition(
                test, LLVMBuildSelect(rewriter->builder, skips, LLVMConstNull(LLVMTypeOf(goes_on)), goes_on, ""));
        }
        sp_map_clear(&members);
    }
    free((void *) blocks.items);
}

static void skip_transfers(struct sp_rewriter * rewriter, LLVMValueRef function, int assumption) {
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef call = instructions.items[i];
        if (LLVMIsAMemIntrinsic(call) && !LLVMIsAConstantInt(LLVMGetOperand(call, 2))) {
            sp_insert_before(rewriter, call);
            SP_CALL(rewriter, nothing, LLVMIsAMemSetInst(call) ? "sp_trace_fill_data" : "sp_trace_copy_data",
                    sp_u32(rewriter, (uint64_t) assumption), LLVMGetOperand(call, 0),
                    sp_emit_word(rewriter, LLVMGetOperand(call, 1)), sp_emit_word(rewriter, LLVMGetOperand(call, 2)));
            LLVMInstructionEraseFromParent(call);
        }
    }
    free(instructions.items);
}

// Of the numbers that libstdc++'s `T * fill(T * first, size_t count, ...)` writes, by its symbol. Else 0.
static uint64_t element_size(const char * symbol) {
    static const char * const letters[] = {[1] = "abch", [2] = "st", [4] = "fij", [8] = "dlmxy"};
    const char * type = sp_starts_with(symbol, "_ZSt") ? strstr(symbol, "_n_aIP") : NULL;
    for (size_t size = 1; type && size < SP_COUNT(letters); size *= 2) {
        if (strchr(letters[size], type[strlen("_n_aIP")])) {
            return size;
        }
    }
    return 0;
}

static void skip_call(struct sp_rewriter * rewriter, LLVMValueRef function, int assumption, bool is_fill) {
    size_t length = 0;
    uint64_t size = is_fill ? element_size(LLVMGetValueName2(function, &length)) : 0;
    bool has_result = LLVMGetReturnType(LLVMGlobalGetValueType(function)) != rewriter->nothing;
    if ((has_result && !size) || (is_fill && LLVMCountParams(function) < 2) || sp_returns_in_memory(function)) {
        return;
    }

    LLVMBasicBlockRef body = sp_open_entry(rewriter, function),
                      detour = LLVMAppendBasicBlockInContext(LLVMGetModuleContext(rewriter->module), function, "");
    LLVMBuildCondBr(rewriter->builder, emit_question(rewriter, assumption, is_fill ? function : NULL), detour, body);
    LLVMPositionBuilderAtEnd(rewriter->builder, detour);
    has_result ? LLVMBuildRet(rewriter->builder, LLVMBuildGEP2(rewriter->builder, LLVMArrayType2(rewriter->i8, size),
                                                               LLVMGetParam(function, 0),
                                                               (LLVMValueRef[]) {LLVMGetParam(function, 1)}, 1, ""))
               : LLVMBuildRetVoid(rewriter->builder);
}

void sp_skip_data_work(struct sp_rewriter * rewriter, LLVMValueRef function) {
    size_t length = 0;
    int index = sp_assumption_find(rewriter->options->assumptions, LLVMGetValueName2(function, &length));
    const struct sp_assumption * assumption = index < 0 ? NULL : &rewriter->options->assumptions->items[index];
    if (assumption && assumption->is_data && assumption->scope == SP_SCOPE_LOOPS) {
        skip_loops(rewriter, function, index);
        skip_transfers(rewriter, function, index);
    } else if (assumption && assumption->is_data) {
        skip_call(rewriter, function, index, assumption->scope == SP_SCOPE_FILL);
    }
}
