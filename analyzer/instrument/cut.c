#include "analyzer/instrument/passes.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

// `first` may be NULL.
static LLVMValueRef emit_cut(struct sp_rewriter * rewriter, const struct sp_cut * cut, LLVMValueRef function,
                             LLVMTypeRef result, LLVMValueRef first) {
    enum { MAX_ARGUMENTS = 6 }; // those that go in registers, so that the callee may declare fewer
    LLVMValueRef arguments[MAX_ARGUMENTS] = {first};
    size_t count = first != NULL;
    // The place for a result that is returned in memory is no argument in the source. A stand-in takes it as the
    // function did.
    for (unsigned i = sp_returns_in_memory(function) && cut->moment != SP_CUT_INSTEAD;
         i < LLVMCountParams(function) && count < MAX_ARGUMENTS; i++) {
        arguments[count++] = LLVMGetParam(function, i);
    }
    // LLVM wants a place for each call that it could inline, as it could one in the harness's own unit.
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    if (scope && !LLVMGetCurrentDebugLocation2(rewriter->builder)) {
        LLVMSetCurrentDebugLocation2(rewriter->builder,
                                     LLVMDIBuilderCreateDebugLocation(LLVMGetModuleContext(rewriter->module),
                                                                      LLVMDISubprogramGetLine(scope), 0, scope, NULL));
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

// With `instead`, the old body stays behind a branch that is never taken.
static void cut_around(struct sp_rewriter * rewriter, const struct sp_cut * cut, LLVMValueRef function) {
    LLVMContextRef context = LLVMGetModuleContext(rewriter->module);
    LLVMBasicBlockRef body = sp_open_entry(rewriter, function),
                      detour = LLVMAppendBasicBlockInContext(context, function, "");
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMValueRef result =
        emit_cut(rewriter, cut, function, cut->moment == SP_CUT_SKIP ? LLVMInt1TypeInContext(context) : type, NULL);
    LLVMValueRef runs_body = cut->moment != SP_CUT_INSTEAD ? LLVMBuildIsNull(rewriter->builder, result, "")
                                                           : LLVMConstNull(LLVMInt1TypeInContext(context));
    LLVMBuildCondBr(rewriter->builder, runs_body, body, detour);
    LLVMPositionBuilderAtEnd(rewriter->builder, detour);
    type == rewriter->nothing ? LLVMBuildRetVoid(rewriter->builder) : LLVMBuildRet(rewriter->builder, result);
}

// A pattern may also match the harness's own function, which would then call itself.
static bool is_callee(const struct sp_cuts * cuts, const char * symbol) {
    bool found = false;
    for (size_t i = 0; i < cuts->count; i++) {
        found |= sp_equal(cuts->items[i].callee, symbol);
    }
    return found;
}

void sp_cut_function(struct sp_rewriter * rewriter, LLVMValueRef function) {
    const struct sp_cuts * cuts = rewriter->options->cuts;
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    size_t length = 0;
    const char * symbol = LLVMGetValueName2(function, &length);
    char * name = cuts && cuts->count && !is_callee(cuts, symbol) ? sp_symbol_name(symbol) : NULL;
    for (size_t i = 0; name && i < cuts->count; i++) {
        const struct sp_cut * cut = &cuts->items[i];
        if (!sp_strings_match(&cut->functions, name) && !sp_strings_match(&cut->functions, symbol)) {
            continue;
        }
        // A harness can then tell a cut that matched nothing from one that was not reached.
        sp_add_text(rewriter, "sp_cuts", cut->callee);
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
