// Shadows of the instructions that only compute a value.
#include "analyzer/instrument/shadows.h"

enum { NO_OPERATION = -1 };

static int operation_of(LLVMOpcode opcode) {
    static const struct {
        LLVMOpcode opcode;
        int operation;
    } table[] = {{LLVMAdd, SP_ADD},
                 {LLVMSub, SP_SUBTRACT},
                 {LLVMMul, SP_MULTIPLY},
                 {LLVMUDiv, SP_DIVIDE},
                 {LLVMSDiv, SP_DIVIDE | SP_SIGNED},
                 {LLVMURem, SP_REMAINDER},
                 {LLVMSRem, SP_REMAINDER | SP_SIGNED},
                 {LLVMShl, SP_SHIFT_LEFT},
                 {LLVMLShr, SP_SHIFT_RIGHT},
                 {LLVMAShr, SP_SHIFT_RIGHT | SP_SIGNED},
                 {LLVMAnd, SP_AND},
                 {LLVMOr, SP_OR},
                 {LLVMXor, SP_XOR},
                 {LLVMZExt, SP_EXTEND},
                 {LLVMSExt, SP_EXTEND | SP_SIGNED}};
    for (size_t i = 0; i < SP_COUNT(table); i++) {
        if (table[i].opcode == opcode) {
            return table[i].operation;
        }
    }
    return NO_OPERATION;
}

static LLVMValueRef emit_comparison(struct sp_rewriter * rewriter, LLVMValueRef comparison) {
    static const struct {
        uint32_t operation;
        unsigned left;
    } table[] = {[LLVMIntEQ] = {SP_EQUAL, 0},
                 [LLVMIntNE] = {SP_UNEQUAL, 0},
                 [LLVMIntULT] = {SP_LESS, 0},
                 [LLVMIntULE] = {SP_LESS_OR_EQUAL, 0},
                 [LLVMIntUGT] = {SP_LESS, 1},
                 [LLVMIntUGE] = {SP_LESS_OR_EQUAL, 1},
                 [LLVMIntSLT] = {SP_LESS | SP_SIGNED, 0},
                 [LLVMIntSLE] = {SP_LESS_OR_EQUAL | SP_SIGNED, 0},
                 [LLVMIntSGT] = {SP_LESS | SP_SIGNED, 1},
                 [LLVMIntSGE] = {SP_LESS_OR_EQUAL | SP_SIGNED, 1}};
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    unsigned left = table[predicate].left;
    return sp_emit_operation(rewriter, table[predicate].operation, LLVMGetOperand(comparison, left),
                             LLVMGetOperand(comparison, 1 - left));
}

// SP_MIN or SP_MAX if it chooses between the two values that it compares.
static int extreme_of(LLVMValueRef select) {
    LLVMValueRef test = LLVMGetOperand(select, 0), a = LLVMGetOperand(select, 1), b = LLVMGetOperand(select, 2);
    LLVMIntPredicate predicate = LLVMIsAICmpInst(test) && !sp_is_pointer(a) ? LLVMGetICmpPredicate(test) : LLVMIntEQ;
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        return NO_OPERATION;
    }
    bool in_order = LLVMGetOperand(test, 0) == a && LLVMGetOperand(test, 1) == b,
         reversed = LLVMGetOperand(test, 0) == b && LLVMGetOperand(test, 1) == a;
    bool is_less =
        predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT || predicate == LLVMIntSLE;
    return in_order || reversed ? (is_less == in_order ? SP_MIN : SP_MAX) | (predicate >= LLVMIntSGT ? SP_SIGNED : 0)
                                : NO_OPERATION;
}

static LLVMValueRef emit_selection(struct sp_rewriter * rewriter, LLVMValueRef select) {
    LLVMValueRef condition = LLVMGetOperand(select, 0), a = LLVMGetOperand(select, 1), b = LLVMGetOperand(select, 2);
    if (extreme_of(select) != NO_OPERATION) {
        return sp_emit_operation(rewriter, (uint32_t) extreme_of(select), a, b);
    }
    if (sp_shadow_of(rewriter, condition) == rewriter->no_term) {
        return LLVMBuildSelect(rewriter->builder, condition, sp_shadow_of(rewriter, a), sp_shadow_of(rewriter, b), "");
    }
    uint32_t code = (sp_is_pointer(a) ? SP_POINTERS : 0U) | sp_word_width(LLVMTypeOf(a)) << SP_WIDTH_SHIFT;
    return SP_CALL(rewriter, i32, "sp_hook_select", sp_u32(rewriter, code), sp_shadow_of(rewriter, condition),
                   sp_shadow_of(rewriter, a), sp_shadow_of(rewriter, b), sp_emit_word(rewriter, condition),
                   sp_emit_word(rewriter, a), sp_emit_word(rewriter, b));
}

// NULL if the instruction has no model.
static LLVMValueRef emit_on_words(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef a = LLVMGetOperand(instruction, 0), shadow = sp_shadow_of(rewriter, a);
    switch (opcode) {
    case LLVMTrunc:
    case LLVMFreeze:
        return shadow;
    case LLVMIntToPtr:
        return sp_word_width(LLVMTypeOf(a)) == 64 ? shadow : NULL;
    case LLVMPtrToInt:
        return shadow == rewriter->no_term ? shadow
                                           : SP_CALL(rewriter, i32, "sp_hook_exact", shadow, sp_emit_word(rewriter, a));
    case LLVMICmp:
        return emit_comparison(rewriter, instruction);
    case LLVMSelect:
        return emit_selection(rewriter, instruction);
    default:
        break;
    }
    LLVMValueRef b = LLVMGetNumOperands(instruction) > 1 ? LLVMGetOperand(instruction, 1) : NULL;
    return operation_of(opcode) == NO_OPERATION ? NULL
                                                : sp_emit_operation(rewriter, (uint32_t) operation_of(opcode), a, b);
}

static void shadow_part(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    size_t first = sp_first_leaf_named(instruction);
    LLVMValueRef whole = LLVMGetOperand(instruction, 0);
    if (LLVMIsAExtractValueInst(instruction)) {
        for (size_t i = 0; i < sp_leaf_count(LLVMTypeOf(instruction)); i++) {
            sp_set_leaf_shadow(rewriter, instruction, i, sp_leaf_shadow(rewriter, whole, first + i));
        }
        return;
    }
    LLVMValueRef part = LLVMGetOperand(instruction, 1);
    sp_set_shadow(rewriter, instruction, sp_shadow_of(rewriter, whole));
    for (size_t i = 0; i < sp_leaf_count(LLVMTypeOf(part)); i++) {
        sp_set_leaf_shadow(rewriter, instruction, first + i, sp_leaf_shadow(rewriter, part, i));
    }
}

void sp_shadow_computation(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    if (LLVMIsAExtractValueInst(instruction) || LLVMIsAInsertValueInst(instruction)) {
        shadow_part(rewriter, instruction);
        return;
    }
    bool on_words = sp_word_width(LLVMTypeOf(instruction)) && sp_word_width(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    LLVMValueRef shadow = on_words ? emit_on_words(rewriter, instruction) : sp_emit_float(rewriter, instruction);
    if (shadow) {
        sp_set_shadow(rewriter, instruction, shadow);
        return;
    }
    int operation = operation_of(LLVMGetInstructionOpcode(instruction)) & SP_OPERATOR_MASK;
    if (operation == SP_DIVIDE || operation == SP_REMAINDER) { // it may trap
        sp_emit_concretize(rewriter, LLVMGetOperand(instruction, 0));
        sp_emit_concretize(rewriter, LLVMGetOperand(instruction, 1));
    }
    sp_shadow_opaquely(rewriter, instruction);
}
