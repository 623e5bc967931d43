// Small rewrites that keep a function's meaning.
#include "analyzer/instrument/passes.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

void sp_keep_divisions(struct sp_rewriter * rewriter, LLVMValueRef function) {
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        if (opcode != LLVMSDiv && opcode != LLVMUDiv && opcode != LLVMSRem && opcode != LLVMURem) {
            continue;
        }
        LLVMValueRef divisor = LLVMGetOperand(instruction, 1);
        if (!LLVMIsAConstantInt(divisor) || LLVMIsNull(divisor)) {
            sp_insert_at_start(rewriter, LLVMGetEntryBasicBlock(function));
            LLVMValueRef sink = LLVMBuildAlloca(rewriter->builder, LLVMTypeOf(instruction), "");
            sp_insert_before(rewriter, instruction);
            for (unsigned j = 0; j < 2; j++) {
                LLVMSetVolatile(LLVMBuildStore(rewriter->builder, LLVMGetOperand(instruction, j), sink), true);
                LLVMSetOperand(instruction, j, LLVMBuildLoad2(rewriter->builder, LLVMTypeOf(divisor), sink, ""));
                LLVMSetVolatile(LLVMGetOperand(instruction, j), true);
            }
            sp_insert_after(rewriter, instruction);
            LLVMSetVolatile(LLVMBuildStore(rewriter->builder, instruction, sink), true);
        }
    }
    free(instructions.items);
}

void sp_unfuse_products(struct sp_rewriter * rewriter, LLVMValueRef function) {
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef call = instructions.items[i];
        if (LLVMIsACallInst(call) && sp_starts_with(sp_callee_name(call), "llvm.fmuladd.f")) {
            sp_insert_before(rewriter, call);
            LLVMValueRef product =
                LLVMBuildFMul(rewriter->builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), "");
            LLVMReplaceAllUsesWith(call, LLVMBuildFAdd(rewriter->builder, product, LLVMGetOperand(call, 2), ""));
            LLVMInstructionEraseFromParent(call);
        }
    }
    free(instructions.items);
}

void sp_refuse_poison(struct sp_rewriter * rewriter, LLVMValueRef function) {
    static const char reason[] = "it uses a constant with no value: a division by zero, or a shift past the width";
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef user = instructions.items[i];
        for (unsigned j = 0; j < (unsigned) LLVMGetNumOperands(user); j++) {
            LLVMValueRef operand = LLVMGetOperand(user, j);
            LLVMValueRef place =
                LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, j)) : user;
            // At a join, clang also gives poison to the way on which a value is not needed.
            bool is_used = place == user || LLVMGetNumSuccessors(place) == 1;
            if (operand && LLVMIsPoison(operand) && LLVMGetTypeKind(LLVMTypeOf(operand)) == LLVMIntegerTypeKind &&
                is_used) {
                sp_insert_before(rewriter, place);
                SP_CALL(rewriter, nothing, "sp_undecided",
                        LLVMBuildGlobalString(rewriter->builder, reason, "sp.reason"));
            }
        }
    }
    free(instructions.items);
}

static bool is_extreme(LLVMValueRef call) {
    const char * name = sp_callee_name(call);
    return sp_starts_with(name, "_ZSt3m") && (fnmatch("_ZSt3minI[ijlmxy]ERKT_S2_S2_", name, 0) == 0 ||
                                              fnmatch("_ZSt3maxI[ijlmxy]ERKT_S2_S2_", name, 0) == 0);
}

// An argument of `reader` that is a temporary, such as the 1 in max(min(a, b), 1).
static bool fills_temporary(LLVMValueRef store, LLVMValueRef reader) {
    LLVMValueRef place = LLVMGetOperand(store, 1);
    bool is_private = LLVMIsAAllocaInst(place);
    for (LLVMUseRef use = LLVMGetFirstUse(place); is_private && use; use = LLVMGetNextUse(use)) {
        is_private = LLVMGetUser(use) == store || LLVMGetUser(use) == reader;
    }
    return is_private;
}

// Whether a copy of what the call refers to would do: nothing sees its address, or can write it before it is read.
static bool is_only_read_next(LLVMValueRef call) {
    if (!sp_has_one_use(call)) {
        return false;
    }
    LLVMValueRef reader = LLVMGetUser(LLVMGetFirstUse(call)),
                 next = LLVMIsAInvokeInst(call) ? LLVMGetFirstInstruction(LLVMGetNormalDest(call))
                                                : LLVMGetNextInstruction(call);
    while (next != reader &&
           (LLVMIsALoadInst(next) || LLVMIsABinaryOperator(next) || LLVMIsACastInst(next) ||
            LLVMIsAGetElementPtrInst(next) || (LLVMIsAStoreInst(next) && fills_temporary(next, reader)))) {
        next = LLVMGetNextInstruction(next);
    }
    return next == reader && (LLVMIsALoadInst(reader) || (is_extreme(reader) && is_only_read_next(reader)));
}

void sp_replace_std_extremes(struct sp_rewriter * rewriter, LLVMValueRef function) {
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef call = instructions.items[i];
        if (is_extreme(call) && is_only_read_next(call)) {
            const char * name = sp_callee_name(call);
            char * selection = sp_format("sp_select_%.3s_%c", name + strlen("_ZSt3"), name[strlen("_ZSt3minI")]);
            LLVMValueRef callee = LLVMGetNamedFunction(rewriter->module, selection);
            callee = callee ? callee : LLVMAddFunction(rewriter->module, selection, LLVMGetCalledFunctionType(call));
            LLVMSetOperand(call, (unsigned) LLVMGetNumOperands(call) - 1, callee);
            free(selection);
        }
    }
    free(instructions.items);
}

void sp_remove_trivial_phis(struct sp_rewriter * rewriter, LLVMValueRef function) {
    (void) rewriter;
    struct sp_values instructions = sp_instructions_of(function);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef phi = instructions.items[i];
        if (LLVMIsAPHINode(phi) && LLVMCountIncoming(phi) == 1 && LLVMGetIncomingValue(phi, 0) != phi) {
            LLVMReplaceAllUsesWith(phi, LLVMGetIncomingValue(phi, 0));
            LLVMInstructionEraseFromParent(phi);
        }
    }
    free(instructions.items);
}

void sp_share_variables(struct sp_rewriter * rewriter) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(rewriter->module); global; global = LLVMGetNextGlobal(global)) {
        if (!LLVMIsDeclaration(global) && !LLVMIsGlobalConstant(global) &&
            LLVMGetLinkage(global) == LLVMExternalLinkage) {
            LLVMSetLinkage(global, LLVMWeakAnyLinkage);
        }
    }
}
