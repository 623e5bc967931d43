#include "analyzer/instrument/passes.h"

#include <stdlib.h>
#include <string.h>

// `first` may be NULL.
static LLVMValueRef emit_cut(struct sp_rewriter * rewriter, const struct sp_cut * cut, LLVMValueRef function,
                             LLVMTypeRef result, LLVMValueRef first) {
    enum { MAX_ARGUMENTS = 6 }; // those that go in registers, so that the callee may declare fewer
    LLVMValueRef arguments[MAX_ARGUMENTS] = {first};
    size_t count = first != NULL;
    // A result that is returned in memory is no argument in the source.
    bool returns_in_memory = LLVMGetEnumAttributeAtIndex(function, 1, LLVMGetEnumAttributeKindForName("sret", 4));
    for (unsigned i = returns_in_memory; i < LLVMCountParams(function) && count < MAX_ARGUMENTS; i++) {
        arguments[count++] = LLVMGetParam(function, i);
    }
    return sp_emit_call(rewriter, result, cut->callee, arguments, count);
}

static void cut_after(struct sp_rewriter * rewriter, const struct sp_cut * cut, LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(end)) {
            continue;
        }
        sp_insert_before(rewriter, end);
        LLVMValueRef result = LLVMGetNumOperands(end) ? LLVMGetOperand(end, 0) : NULL;
        if (result && sp_word_width(LLVMTypeOf(result))) {
            LLVMSetOperand(end, 0, emit_cut(rewriter, cut, function, LLVMTypeOf(result), result));
        } else {
            emit_cut(rewriter, cut, function, rewriter->nothing, NULL);
        }
    }
}

// Only variables in the entry block are promoted to registers.
static void move_variables(struct sp_rewriter * rewriter, LLVMBasicBlockRef from) {
    for (LLVMValueRef next; LLVMIsAAllocaInst(next = LLVMGetFirstInstruction(from));) {
        LLVMInstructionRemoveFromParent(next);
        LLVMInsertIntoBuilder(rewriter->builder, next);
    }
}

// With `instead`, the old body stays behind a branch that is never taken.
static void cut_around(struct sp_rewriter * rewriter, const struct sp_cut * cut, LLVMValueRef function) {
    LLVMContextRef context = LLVMGetModuleContext(rewriter->module);
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(function), entry = LLVMInsertBasicBlockInContext(context, body, ""),
                      detour = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMSetCurrentDebugLocation2(rewriter->builder, NULL);
    LLVMPositionBuilderAtEnd(rewriter->builder, entry);
    move_variables(rewriter, body);
    LLVMValueRef result =
        emit_cut(rewriter, cut, function, cut->moment == SP_CUT_SKIP ? LLVMInt1TypeInContext(context) : type, NULL);
    LLVMValueRef runs_body = cut->moment != SP_CUT_INSTEAD ? LLVMBuildIsNull(rewriter->builder, result, "")
                                                           : LLVMConstNull(LLVMInt1TypeInContext(context));
    LLVMBuildCondBr(rewriter->builder, runs_body, body, detour);
    LLVMPositionBuilderAtEnd(rewriter->builder, detour);
    type == rewriter->nothing ? LLVMBuildRetVoid(rewriter->builder) : LLVMBuildRet(rewriter->builder, result);
}

// So that a harness can tell a cut that matched nothing from one that was not reached.
static void list_cut(struct sp_rewriter * rewriter, const struct sp_cut * cut) {
    LLVMValueRef text =
        LLVMConstStringInContext2(LLVMGetModuleContext(rewriter->module), cut->callee, strlen(cut->callee), false);
    LLVMValueRef entry = LLVMAddGlobal(rewriter->module, LLVMTypeOf(text), "sp_cut");
    LLVMSetInitializer(entry, text);
    LLVMSetGlobalConstant(entry, true);
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    LLVMSetSection(entry, "sp_cuts");
    LLVMSetAlignment(entry, 1);
}

void sp_cut_function(struct sp_rewriter * rewriter, LLVMValueRef function) {
    const struct sp_cuts * cuts = rewriter->options->cuts;
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    size_t length = 0;
    const char * symbol = LLVMGetValueName2(function, &length);
    char * name = cuts && cuts->count ? sp_symbol_name(symbol) : NULL;
    for (size_t i = 0; name && i < cuts->count; i++) {
        const struct sp_cut * cut = &cuts->items[i];
        if (!sp_strings_match(&cut->functions, name) && !sp_strings_match(&cut->functions, symbol)) {
            continue;
        }
        list_cut(rewriter, cut);
        if (cut->moment == SP_CUT_BEFORE) {
            sp_insert_at_start(rewriter, LLVMGetEntryBasicBlock(function));
            emit_cut(rewriter, cut, function, rewriter->nothing, NULL);
        } else if (cut->moment == SP_CUT_AFTER) {
            cut_after(rewriter, cut, function);
        } else if (cut->moment == SP_CUT_INSTEAD ||
                   (cut->moment == SP_CUT_SKIP ? result == rewriter->nothing : sp_word_width(result) != 0)) {
            cut_around(rewriter, cut, function);
        }
    }
    free(name);
}
