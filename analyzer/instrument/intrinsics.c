// Shadows of LLVM's intrinsic functions. One that is not listed is opaque if it touches no memory, else concretizes
// all.
#include "analyzer/instrument/shadows.h"

#include <string.h>

enum { VA_LIST_BYTES = 24 };

enum model { HARMLESS, IDENTITY, OPERATION, OVERFLOW, COPY, FILL, VA_LIST, UNKNOWN };

static const struct intrinsic {
    const char * prefix;
    enum model model;
    uint32_t operation;
} intrinsics[] = {
    {"memcpy.", COPY, 0},
    {"memmove.", COPY, 0},
    {"memset.", FILL, 0},
    {"va_start", VA_LIST, 0},
    {"va_copy", VA_LIST, 0},
    {"smin.", OPERATION, SP_MIN | SP_SIGNED},
    {"smax.", OPERATION, SP_MAX | SP_SIGNED},
    {"umin.", OPERATION, SP_MIN},
    {"umax.", OPERATION, SP_MAX},
    {"abs.", OPERATION, SP_ABSOLUTE | SP_SIGNED},
    {"sadd.with.overflow.", OVERFLOW, SP_ADD | SP_SIGNED},
    {"uadd.with.overflow.", OVERFLOW, SP_ADD},
    {"ssub.with.overflow.", OVERFLOW, SP_SUBTRACT | SP_SIGNED},
    {"usub.with.overflow.", OVERFLOW, SP_SUBTRACT},
    {"smul.with.overflow.", OVERFLOW, SP_MULTIPLY | SP_SIGNED},
    {"umul.with.overflow.", OVERFLOW, SP_MULTIPLY},
    {"expect.", IDENTITY, 0},
    {"va_end", HARMLESS, 0},
    {"lifetime.", HARMLESS, 0},
    {"assume", HARMLESS, 0},
    {"stacksave", HARMLESS, 0},
    {"stackrestore", HARMLESS, 0},
    {"prefetch", HARMLESS, 0},
    {"is.constant.", HARMLESS, 0},
    {"objectsize.", HARMLESS, 0},
    {"trap", HARMLESS, 0},
    {"ubsantrap", HARMLESS, 0},
    {"debugtrap", HARMLESS, 0},
    {"invariant.", HARMLESS, 0},
    {"experimental.noalias.", HARMLESS, 0},
    {"", UNKNOWN, 0},
};

static void shadow_unknown(struct sp_rewriter * rewriter, LLVMValueRef call) {
    LLVMAttributeRef memory = LLVMGetEnumAttributeAtIndex(
        LLVMGetCalledValue(call), (LLVMAttributeIndex) LLVMAttributeFunctionIndex, sp_attribute_kind("memory"));
    if (memory && LLVMGetEnumAttributeValue(memory) == 0) {
        sp_shadow_opaquely(rewriter, call);
    } else {
        sp_emit_concretize_all(rewriter);
    }
}

static void shadow_transfer(struct sp_rewriter * rewriter, LLVMValueRef call, enum model model) {
    LLVMValueRef to = LLVMGetOperand(call, 0), source = LLVMGetOperand(call, 1), size = LLVMGetOperand(call, 2);
    sp_emit_concretize(rewriter, to);
    sp_emit_concretize(rewriter, size);
    if (model == COPY) {
        sp_emit_concretize(rewriter, source);
        SP_CALL(rewriter, nothing, "sp_hook_copy", to, source, sp_emit_word(rewriter, size));
    } else {
        SP_CALL(rewriter, nothing, "sp_hook_fill", to, sp_shadow_of(rewriter, source), sp_emit_word(rewriter, size));
    }
}

static void shadow_arithmetic(struct sp_rewriter * rewriter, LLVMValueRef call, const struct intrinsic * intrinsic) {
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    if (!sp_word_width(LLVMTypeOf(a))) {
        sp_shadow_opaquely(rewriter, call);
        return;
    }
    uint32_t operation = intrinsic->operation;
    sp_set_leaf_shadow(rewriter, call, 0,
                       sp_emit_operation(rewriter, operation, a, LLVMTypeOf(a) == LLVMTypeOf(b) ? b : NULL));
    if (intrinsic->model == OVERFLOW) {
        sp_set_leaf_shadow(rewriter, call, 1, sp_emit_operation(rewriter, operation + SP_ADD_OVERFLOWS - SP_ADD, a, b));
    }
}

void sp_shadow_intrinsic(struct sp_rewriter * rewriter, LLVMValueRef call) {
    const struct intrinsic * intrinsic = intrinsics;
    while (!sp_starts_with(sp_callee_name(call) + strlen("llvm."), intrinsic->prefix)) {
        intrinsic++;
    }
    switch (intrinsic->model) {
    case HARMLESS:
        break;
    case IDENTITY:
        sp_set_shadow(rewriter, call, sp_shadow_of(rewriter, LLVMGetOperand(call, 0)));
        break;
    case OPERATION:
    case OVERFLOW:
        shadow_arithmetic(rewriter, call, intrinsic);
        break;
    case COPY:
    case FILL:
        shadow_transfer(rewriter, call, intrinsic->model);
        break;
    case VA_LIST:
        SP_CALL(rewriter, nothing, "sp_hook_fill", LLVMGetOperand(call, 0), rewriter->no_term,
                sp_u64(rewriter, VA_LIST_BYTES));
        break;
    case UNKNOWN:
        shadow_unknown(rewriter, call);
        break;
    }
}
