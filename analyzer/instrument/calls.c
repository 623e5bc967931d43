// How shadows pass from a caller to its callee, and back.
#include "analyzer/instrument/shadows.h"

static LLVMValueRef argument_slot(struct sp_rewriter * rewriter, size_t slot) {
    return sp_emit_slot(rewriter, "sp_hook_arguments", rewriter->i32, slot);
}

static LLVMValueRef copied_size(struct sp_rewriter * rewriter, LLVMAttributeRef by_value) {
    return sp_u64(rewriter, LLVMABISizeOfType(rewriter->layout, LLVMGetTypeAttributeValue(by_value)));
}

static void pass_struct(struct sp_rewriter * rewriter, LLVMValueRef call, unsigned index, size_t slot) {
    LLVMAttributeRef by_value = LLVMGetCallSiteEnumAttribute(call, index + 1, sp_attribute_kind("byval"));
    LLVMValueRef original = LLVMGetOperand(call, index);
    if (!by_value) {
        return;
    }
    sp_emit_concretize(rewriter, original);
    if (index < LLVMCountParamTypes(LLVMGetCalledFunctionType(call)) && slot < SP_MAX_SLOTS) {
        LLVMBuildStore(rewriter->builder, original,
                       sp_emit_slot(rewriter, "sp_hook_originals", rewriter->pointer, slot));
    } else {
        SP_CALL(rewriter, nothing, "sp_hook_concretize_memory", original, copied_size(rewriter, by_value));
    }
}

// Returns the number of slots used, and in `*n_fixed` how many of them belong to declared parameters.
static size_t pass_arguments(struct sp_rewriter * rewriter, LLVMValueRef call, bool with_values, size_t * n_fixed) {
    size_t slot = 0;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        pass_struct(rewriter, call, i, slot);
        for (size_t leaf = 0; leaf < sp_leaf_count(LLVMTypeOf(argument)); leaf++) {
            if (slot == SP_MAX_SLOTS) {
                sp_emit_concretize(rewriter, argument);
                break;
            }
            LLVMBuildStore(rewriter->builder, sp_leaf_shadow(rewriter, argument, leaf), argument_slot(rewriter, slot));
            if (with_values) {
                LLVMBuildStore(rewriter->builder, sp_emit_word(rewriter, sp_emit_leaf_value(rewriter, argument, leaf)),
                               sp_emit_slot(rewriter, "sp_hook_values", rewriter->i64, slot));
            }
            slot++;
        }
        *n_fixed = i < LLVMCountParamTypes(LLVMGetCalledFunctionType(call)) ? slot : *n_fixed;
    }
    return slot;
}

static void receive_result(struct sp_rewriter * rewriter, LLVMValueRef call, LLVMValueRef token) {
    size_t count = sp_leaf_count(LLVMTypeOf(call));
    count = count < SP_MAX_SLOTS ? count : SP_MAX_SLOTS;
    sp_insert_after(rewriter, call);
    if (token && count) {
        SP_CALL(rewriter, nothing, "sp_hook_return", token, sp_emit_word(rewriter, call), sp_u32(rewriter, count));
    }
    for (size_t i = 0; i < count && LLVMGetFirstUse(call); i++) {
        LLVMValueRef slot = sp_emit_slot(rewriter, "sp_hook_results", rewriter->i32, i);
        sp_set_leaf_shadow(rewriter, call, i, LLVMBuildLoad2(rewriter->builder, rewriter->i32, slot, ""));
    }
}

void sp_shadow_call(struct sp_rewriter * rewriter, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee)) {
        sp_emit_concretize_all(rewriter);
        return;
    }
    if (LLVMIsACallInst(call)) {
        LLVMSetTailCallKind(call, LLVMTailCallKindNone); // code follows it now
    }
    if (sp_strings_contain(SP_STRINGS("ggml_abort", "abort", "__assert_fail"), sp_callee_name(call))) {
        sp_emit_call(rewriter, rewriter->nothing, "sp_hook_doomed", NULL, 0);
    }
    sp_emit_concretize(rewriter, callee);
    bool asks = !sp_is_defined_here(callee) || LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call));
    size_t n_fixed = 0;
    size_t n_slots = pass_arguments(rewriter, call, asks, &n_fixed);
    receive_result(
        rewriter, call,
        asks ? SP_CALL(rewriter, i32, "sp_hook_call", callee, sp_u32(rewriter, n_slots), sp_u32(rewriter, n_fixed))
             : NULL);
}

void sp_shadow_parameters(struct sp_rewriter * rewriter, LLVMValueRef function) {
    size_t slot = 0;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, i + 1, sp_attribute_kind("byval"));
        if (by_value && slot < SP_MAX_SLOTS) {
            SP_CALL(rewriter, nothing, "sp_hook_receive_struct", parameter, sp_u32(rewriter, slot),
                    copied_size(rewriter, by_value));
        }
        for (size_t leaf = 0; leaf < sp_leaf_count(LLVMTypeOf(parameter)) && slot < SP_MAX_SLOTS; leaf++, slot++) {
            if (!by_value) {
                sp_set_leaf_shadow(rewriter, parameter, leaf,
                                   LLVMBuildLoad2(rewriter->builder, rewriter->i32, argument_slot(rewriter, slot), ""));
            }
            LLVMBuildStore(rewriter->builder, rewriter->no_term, argument_slot(rewriter, slot));
        }
    }
}
