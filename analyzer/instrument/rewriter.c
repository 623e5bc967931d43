#include "analyzer/instrument/rewriter.h"

#include <llvm-c/DebugInfo.h>

#include <string.h>

enum { MAX_HOOK_ARGUMENTS = 8 };

struct sp_rewriter sp_rewriter_make(LLVMModuleRef module, const struct sp_instrumentation * options) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    return (struct sp_rewriter) {.options = options,
                                 .module = module,
                                 .builder = LLVMCreateBuilderInContext(context),
                                 .layout = LLVMGetModuleDataLayout(module),
                                 .i8 = LLVMInt8TypeInContext(context),
                                 .i32 = LLVMInt32TypeInContext(context),
                                 .i64 = LLVMInt64TypeInContext(context),
                                 .pointer = LLVMPointerTypeInContext(context, 0),
                                 .nothing = LLVMVoidTypeInContext(context),
                                 .no_term = LLVMConstNull(LLVMInt32TypeInContext(context))};
}

unsigned sp_attribute_kind(const char * name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool sp_is_defined_here(LLVMValueRef value) {
    return LLVMIsAFunction(value) && !LLVMIsDeclaration(value) &&
           LLVMGetLinkage(value) != LLVMAvailableExternallyLinkage &&
           !LLVMGetEnumAttributeAtIndex(value, (LLVMAttributeIndex) LLVMAttributeFunctionIndex,
                                        sp_attribute_kind("naked"));
}

bool sp_is_call(LLVMValueRef instruction) {
    return LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction);
}

bool sp_has_one_use(LLVMValueRef value) {
    return LLVMGetFirstUse(value) && !LLVMGetNextUse(LLVMGetFirstUse(value));
}

const char * sp_callee_name(LLVMValueRef call) {
    size_t length;
    return sp_is_call(call) && LLVMIsAFunction(LLVMGetCalledValue(call))
               ? LLVMGetValueName2(LLVMGetCalledValue(call), &length)
               : "";
}

struct sp_values sp_instructions_of(LLVMValueRef function) {
    struct sp_values all = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next)) {
            SP_PUSH(&all, next);
        }
    }
    return all;
}

void sp_insert_before(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(rewriter->builder, instruction);
    LLVMSetCurrentDebugLocation2(rewriter->builder, LLVMInstructionGetDebugLoc(instruction));
}

void sp_insert_at_start(struct sp_rewriter * rewriter, LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first) || LLVMIsALandingPadInst(first)) {
        first = LLVMGetNextInstruction(first);
    }
    sp_insert_before(rewriter, first);
}

void sp_insert_after(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    if (LLVMIsAInvokeInst(instruction)) {
        sp_insert_at_start(rewriter, LLVMGetNormalDest(instruction));
    } else if (LLVMIsAPHINode(instruction)) {
        sp_insert_at_start(rewriter, LLVMGetInstructionParent(instruction));
    } else {
        sp_insert_before(rewriter, LLVMGetNextInstruction(instruction));
    }
    LLVMSetCurrentDebugLocation2(rewriter->builder, LLVMInstructionGetDebugLoc(instruction));
}

bool sp_returns_in_memory(LLVMValueRef function) {
    return LLVMGetEnumAttributeAtIndex(function, 1, sp_attribute_kind("sret"));
}

// Only variables in the first block are promoted to registers.
LLVMBasicBlockRef sp_open_entry(struct sp_rewriter * rewriter, LLVMValueRef function) {
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(function);
    LLVMSetCurrentDebugLocation2(rewriter->builder, NULL);
    LLVMPositionBuilderAtEnd(rewriter->builder,
                             LLVMInsertBasicBlockInContext(LLVMGetModuleContext(rewriter->module), body, ""));
    for (LLVMValueRef next; LLVMIsAAllocaInst(next = LLVMGetFirstInstruction(body));) {
        LLVMInstructionRemoveFromParent(next);
        LLVMInsertIntoBuilder(rewriter->builder, next);
    }
    return body;
}

void sp_add_text(struct sp_rewriter * rewriter, const char * section, const char * text) {
    LLVMValueRef bytes = LLVMConstStringInContext2(LLVMGetModuleContext(rewriter->module), text, strlen(text), false);
    LLVMValueRef entry = LLVMAddGlobal(rewriter->module, LLVMTypeOf(bytes), "sp.text");
    LLVMSetInitializer(entry, bytes);
    LLVMSetGlobalConstant(entry, true);
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    LLVMSetSection(entry, section);
    LLVMSetAlignment(entry, 1);
}

LLVMValueRef sp_u32(struct sp_rewriter * rewriter, uint64_t value) {
    return LLVMConstInt(rewriter->i32, value, false);
}

LLVMValueRef sp_u64(struct sp_rewriter * rewriter, uint64_t value) {
    return LLVMConstInt(rewriter->i64, value, false);
}

unsigned sp_word_width(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        return 64;
    }
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type)
                                                                                           : 0;
}

bool sp_is_pointer(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

LLVMValueRef sp_emit_word(struct sp_rewriter * rewriter, LLVMValueRef value) {
    if (sp_is_pointer(value)) {
        return LLVMBuildPtrToInt(rewriter->builder, value, rewriter->i64, "");
    }
    return sp_word_width(LLVMTypeOf(value)) ? LLVMBuildZExt(rewriter->builder, value, rewriter->i64, "")
                                            : sp_u64(rewriter, 0);
}

LLVMValueRef sp_emit_slot(struct sp_rewriter * rewriter, const char * array, LLVMTypeRef element, size_t index) {
    LLVMValueRef global = LLVMGetNamedGlobal(rewriter->module, array);
    if (!global) {
        global = LLVMAddGlobal(rewriter->module, LLVMArrayType2(element, 0), array);
        LLVMSetVisibility(global, LLVMHiddenVisibility); // saves a load on each use
    }
    return LLVMConstGEP2(element, global, (LLVMValueRef[]) {sp_u64(rewriter, index)}, 1);
}

LLVMValueRef sp_emit_call(struct sp_rewriter * rewriter, LLVMTypeRef result, const char * name,
                          LLVMValueRef * arguments, size_t count) {
    LLVMTypeRef parameters[MAX_HOOK_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        parameters[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(result, parameters, (unsigned) count, false);
    LLVMValueRef function = LLVMGetNamedFunction(rewriter->module, name);
    if (!function) {
        function = LLVMAddFunction(rewriter->module, name, type);
    }
    return LLVMBuildCall2(rewriter->builder, type, function, arguments, (unsigned) count, "");
}
