#include "analyzer/instrument/passes.h"
#include "tracer/abi/api.h"

#include <stdlib.h>

static bool is_float(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind;
}

// A call that is left unmarked concretizes every parameter if ggml is prebuilt.
static bool can_mark(LLVMValueRef call) {
    bool can = sp_starts_with(sp_callee_name(call), "ggml_") && LLVMIsDeclaration(LLVMGetCalledValue(call)) &&
               !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) &&
               LLVMGetNumArgOperands(call) <= SP_MAX_GGML_ARGUMENTS &&
               (LLVMIsAInvokeInst(call) || LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail);
    for (unsigned i = 0; can && i < LLVMGetNumArgOperands(call); i++) {
        can = sp_word_width(LLVMTypeOf(LLVMGetOperand(call, i))) || is_float(LLVMGetOperand(call, i));
    }
    return can;
}

static LLVMValueRef emit_integer(struct sp_rewriter * rewriter, LLVMValueRef value) {
    if (is_float(value)) {
        return sp_emit_word(rewriter, LLVMBuildBitCast(rewriter->builder, value, rewriter->i32, ""));
    }
    bool has_sign = !sp_is_pointer(value) && sp_word_width(LLVMTypeOf(value)) > 1;
    return has_sign ? LLVMBuildSExt(rewriter->builder, value, rewriter->i64, "") : sp_emit_word(rewriter, value);
}

static LLVMValueRef emit_name(struct sp_rewriter * rewriter, const char * text) {
    char * symbol = sp_format("sp.name.%s", text);
    LLVMValueRef global = LLVMGetNamedGlobal(rewriter->module, symbol);
    global = global ? global : LLVMBuildGlobalString(rewriter->builder, text, symbol);
    free(symbol);
    return global;
}

static void mark_start(struct sp_rewriter * rewriter, LLVMValueRef call) {
    sp_insert_before(rewriter, call);
    unsigned count = LLVMGetNumArgOperands(call);
    uint32_t pointers = (uint32_t) sp_is_pointer(call) << count, floats = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        pointers |= (uint32_t) sp_is_pointer(argument) << i;
        floats |= (uint32_t) is_float(argument) << i;
        LLVMBuildStore(rewriter->builder, emit_integer(rewriter, argument),
                       sp_emit_slot(rewriter, "sp_ggml_arguments", rewriter->i64, i));
    }
    SP_CALL(rewriter, nothing, "sp_ggml_call_begin", emit_name(rewriter, sp_callee_name(call)),
            LLVMGetCalledValue(call), sp_u32(rewriter, count), sp_u32(rewriter, pointers), sp_u32(rewriter, floats));
}

// A number comes back from the end hook, which may give it a term.
static void mark_end(struct sp_rewriter * rewriter, LLVMValueRef call) {
    sp_insert_after(rewriter, call);
    bool is_number = !sp_is_pointer(call) && sp_word_width(LLVMTypeOf(call));
    LLVMValueRef stand_in = is_number ? LLVMBuildFreeze(rewriter->builder, LLVMConstNull(LLVMTypeOf(call)), "") : NULL;
    if (is_number) {
        LLVMReplaceAllUsesWith(call, stand_in);
    }
    LLVMValueRef result = SP_CALL(rewriter, i64, "sp_ggml_call_end", emit_integer(rewriter, call));
    if (is_number) {
        LLVMReplaceAllUsesWith(stand_in, LLVMBuildTrunc(rewriter->builder, result, LLVMTypeOf(call), ""));
        LLVMInstructionEraseFromParent(stand_in);
    }
}

void sp_mark_ggml_calls(struct sp_rewriter * rewriter, LLVMValueRef function) {
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        if (can_mark(instructions.items[i])) {
            mark_start(rewriter, instructions.items[i]);
            mark_end(rewriter, instructions.items[i]);
        }
    }
    free(instructions.items);
}

// The call may come from ggml's own copy of an inline deleter, which is not marked.
void sp_mark_ggml_free(struct sp_rewriter * rewriter) {
    LLVMValueRef function = LLVMGetNamedFunction(rewriter->module, "ggml_free");
    if (function && !LLVMIsDeclaration(function) && LLVMCountParams(function) == 1) {
        LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
        while (LLVMIsAAllocaInst(first)) {
            first = LLVMGetNextInstruction(first);
        }
        sp_insert_before(rewriter, first);

        SP_CALL(rewriter, nothing, "sp_indices_end_context", LLVMGetParam(function, 0));
    }
}
