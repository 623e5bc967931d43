// Shadows of the instructions and calls that compute with a float or a double.
#include "analyzer/instrument/shadows.h"

#include <string.h>

enum { NONE = SP_N_FLOAT_OPERATORS, POWER, TO_NEAREST_INTEGER };

bool sp_is_float(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

static uint32_t precision_of(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMFloatTypeKind ? SP_FLOAT_SINGLE : 0;
}

static LLVMValueRef emit_bits(struct sp_rewriter * rewriter, LLVMValueRef value) {
    LLVMTypeRef wide = LLVMDoubleTypeInContext(LLVMGetModuleContext(rewriter->module));
    return !sp_is_float(LLVMTypeOf(value))
               ? sp_emit_word(rewriter, value)
               : LLVMBuildBitCast(rewriter->builder, LLVMBuildFPCast(rewriter->builder, value, wide, ""), rewriter->i64,
                                  "");
}

// `b` may be NULL.
static LLVMValueRef emit(struct sp_rewriter * rewriter, const char * hook, uint32_t code, LLVMValueRef a,
                         LLVMValueRef b) {
    b = b ? b : sp_u64(rewriter, 0);
    if (sp_shadow_of(rewriter, a) == rewriter->no_term && sp_shadow_of(rewriter, b) == rewriter->no_term) {
        return rewriter->no_term;
    }
    return SP_CALL(rewriter, i32, hook, sp_u32(rewriter, code), sp_shadow_of(rewriter, a), sp_shadow_of(rewriter, b),
                   emit_bits(rewriter, a), emit_bits(rewriter, b));
}

static uint32_t conversion(uint32_t op, bool is_signed, LLVMValueRef integer) {
    unsigned width = sp_word_width(LLVMTypeOf(integer));
    return width ? op | (is_signed ? SP_SIGNED : 0U) | width << SP_WIDTH_SHIFT : NONE;
}

static uint32_t code_of_instruction(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMFAdd:
        return SP_FLOAT_ADD;
    case LLVMFSub:
    case LLVMFNeg:
        return SP_FLOAT_SUBTRACT;
    case LLVMFMul:
        return SP_FLOAT_MULTIPLY;
    case LLVMFDiv:
        return SP_FLOAT_DIVIDE;
    case LLVMFPExt:
    case LLVMFPTrunc:
        return SP_FLOAT_ROUNDED;
    case LLVMSIToFP:
    case LLVMUIToFP:
        return conversion(SP_FLOAT_OF_INTEGER, opcode == LLVMSIToFP, LLVMGetOperand(instruction, 0));
    case LLVMFPToSI:
    case LLVMFPToUI:
        return conversion(SP_FLOAT_TO_INTEGER, opcode == LLVMFPToSI, instruction);
    case LLVMFCmp: // a predicate's low bits are these
        return SP_FLOAT_COMPARE | (LLVMGetFCmpPredicate(instruction) & (SP_IF_EQUAL | SP_IF_GREATER | SP_IF_LESS))
                                      << SP_WIDTH_SHIFT;
    default:
        return NONE;
    }
}

static uint32_t code_of_call(LLVMValueRef call) {
    static const struct {
        const char *function, *intrinsic;
        uint32_t code;
    } table[] = {{"floor", "floor", SP_FLOAT_FLOOR},       {"ceil", "ceil", SP_FLOAT_CEILING},
                 {"round", "round", SP_FLOAT_NEAREST},     {"trunc", "trunc", SP_FLOAT_TRUNCATED},
                 {"sqrt", "sqrt", SP_FLOAT_ROOT},          {"log", "log", SP_FLOAT_LOGARITHM},
                 {"fabs", "fabs", SP_FLOAT_ABSOLUTE},      {"fmin", "minnum", SP_FLOAT_MIN},
                 {"fmax", "maxnum", SP_FLOAT_MAX},         {"pow", "pow", POWER},
                 {"lround", "lround", TO_NEAREST_INTEGER}, {"llround", "llround", TO_NEAREST_INTEGER}};
    const char * name = sp_callee_name(call);
    bool is_intrinsic = sp_starts_with(name, "llvm.");
    name += is_intrinsic ? strlen("llvm.") : 0;
    for (size_t i = 0;
         LLVMGetNumArgOperands(call) && !sp_is_defined_here(LLVMGetCalledValue(call)) && i < SP_COUNT(table); i++) {
        const char * stem = is_intrinsic ? table[i].intrinsic : table[i].function;
        const char * rest = sp_starts_with(name, stem) ? name + strlen(stem) : "?";
        if (is_intrinsic ? *rest == '.' : !*rest || sp_equal(rest, "f")) {
            return table[i].code;
        }
    }
    return NONE;
}

static bool is_scalar(LLVMValueRef value) {
    return sp_is_float(LLVMTypeOf(value)) || sp_word_width(LLVMTypeOf(value));
}

LLVMValueRef sp_emit_float(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    uint32_t code = LLVMIsACallInst(instruction) ? code_of_call(instruction) : code_of_instruction(instruction);
    if (code == NONE || !is_scalar(instruction) || !is_scalar(LLVMGetOperand(instruction, 0)) ||
        (LLVMCanValueUseFastMathFlags(instruction) &&
         LLVMGetFastMathFlags(instruction) & ~(unsigned) LLVMFastMathNoSignedZeros)) {
        return NULL;
    }
    LLVMValueRef a = LLVMGetOperand(instruction, 0);
    sp_insert_before(rewriter, instruction);
    if (LLVMGetInstructionOpcode(instruction) == LLVMFNeg) {
        return emit(rewriter, "sp_hook_float", code | precision_of(a), LLVMConstNull(LLVMTypeOf(a)), a);
    }
    if (code == POWER) {
        return emit(rewriter, "sp_hook_power", SP_FLOAT_MULTIPLY | precision_of(a), a, LLVMGetOperand(instruction, 1));
    }
    if (code == TO_NEAREST_INTEGER) {
        LLVMValueRef rounded =
            SP_CALL(rewriter, i32, "sp_hook_float", sp_u32(rewriter, SP_FLOAT_NEAREST | precision_of(a)),
                    sp_shadow_of(rewriter, a), rewriter->no_term, emit_bits(rewriter, a), sp_u64(rewriter, 0));
        a = sp_emit_call(rewriter, LLVMTypeOf(a), precision_of(a) ? "llvm.round.f32" : "llvm.round.f64", &a, 1);
        sp_set_shadow(rewriter, a, rounded);
        code = conversion(SP_FLOAT_TO_INTEGER, true, instruction);
    }
    return emit(rewriter, "sp_hook_float", code | precision_of(instruction), a,
                code % SP_FLOAT_SINGLE >= SP_FLOAT_ADD ? LLVMGetOperand(instruction, 1) : NULL);
}
