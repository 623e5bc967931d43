// Gives every value of one function a shadow, and records its branches.
#include "analyzer/instrument/assumed_code.h"
#include "analyzer/instrument/detours.h"
#include "analyzer/instrument/passes.h"

#include <stdlib.h>

static void shadow_branch(struct sp_rewriter * rewriter, LLVMValueRef branch) {
    LLVMValueRef shadow = LLVMIsConditional(branch) ? sp_emit_deciding_shadow(rewriter, branch) : rewriter->no_term;
    if (shadow != rewriter->no_term) {
        SP_CALL(rewriter, nothing, "sp_hook_branch", shadow, sp_emit_word(rewriter, LLVMGetCondition(branch)));
    }
}

static void shadow_switch(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    unsigned width = sp_word_width(LLVMTypeOf(value)), n_cases = LLVMGetNumSuccessors(instruction) - 1;
    if (!width || sp_shadow_of(rewriter, value) == rewriter->no_term) {
        sp_emit_concretize(rewriter, value);
        return;
    }
    LLVMValueRef * cases = (LLVMValueRef *) sp_allocate(n_cases, sizeof *cases);
    for (unsigned i = 0; i < n_cases; i++) {
        cases[i] = sp_emit_word(rewriter, LLVMGetOperand(instruction, 2 * i + 2));
    }
    LLVMValueRef table = LLVMAddGlobal(rewriter->module, LLVMArrayType2(rewriter->i64, n_cases), "sp.cases");
    LLVMSetInitializer(table, LLVMConstArray2(rewriter->i64, cases, n_cases));
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(table, true);
    SP_CALL(rewriter, nothing, "sp_hook_switch", sp_shadow_of(rewriter, value), sp_emit_word(rewriter, value),
            sp_u32(rewriter, width), table, sp_u32(rewriter, n_cases));
    free((void *) cases);
}

static void shadow_return(struct sp_rewriter * rewriter, const struct sp_assumed_code * assumed,
                          LLVMValueRef instruction) {
    sp_assumed_return(rewriter, assumed);
    if (!LLVMGetNumOperands(instruction)) {
        return;
    }
    LLVMValueRef result = LLVMGetOperand(instruction, 0);
    size_t count = sp_leaf_count(LLVMTypeOf(result)), length;
    if (count > SP_MAX_SLOTS) {
        sp_emit_concretize(rewriter, result);
        count = SP_MAX_SLOTS;
    }
    bool is_main =
        sp_equal(LLVMGetValueName2(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction)), &length), "main");
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef shadow = sp_assumed_result(rewriter, assumed, result, i);
        LLVMBuildStore(rewriter->builder, shadow, sp_emit_slot(rewriter, "sp_hook_results", rewriter->i32, i));
        if (is_main) {
            SP_CALL(rewriter, nothing, "sp_hook_exit_status", shadow, sp_emit_word(rewriter, result));
        }
    }
}

// An undefined operand could have one value in the hook's call and another in the instruction.
static void define_operands(LLVMValueRef instruction) {
    for (unsigned i = 0; i < (unsigned) LLVMGetNumOperands(instruction); i++) {
        if (LLVMIsUndef(LLVMGetOperand(instruction, i))) {
            LLVMSetOperand(instruction, i, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(instruction, i))));
        }
    }
}

static void shadow_any_call(struct sp_rewriter * rewriter, LLVMValueRef call) {
    LLVMValueRef result = sp_emit_float(rewriter, call);
    if (!sp_starts_with(sp_callee_name(call), "llvm.")) {
        sp_shadow_call(rewriter, call); // a function of the library also sets errno
    } else if (!result) {
        sp_shadow_intrinsic(rewriter, call);
    }
    if (result) {
        sp_set_shadow(rewriter, call, result);
    }
}

static void shadow_instruction(struct sp_rewriter * rewriter, const struct sp_assumed_code * assumed,
                               LLVMValueRef instruction) {
    define_operands(instruction);
    sp_insert_before(rewriter, instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
        sp_set_shadow(rewriter, instruction,
                      LLVMBuildPhi(rewriter->builder, LLVMTypeOf(sp_shadow_of(rewriter, instruction)), ""));
        break;
    case LLVMBr:
        shadow_branch(rewriter, instruction);
        break;
    case LLVMSwitch:
        shadow_switch(rewriter, instruction);
        break;
    case LLVMRet:
        shadow_return(rewriter, assumed, instruction);
        break;
    case LLVMLoad:
        sp_shadow_load(rewriter, instruction);
        break;
    case LLVMStore:
        sp_shadow_store(rewriter, instruction);
        break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        sp_shadow_atomic(rewriter, instruction);
        break;
    case LLVMGetElementPtr:
        sp_shadow_address(rewriter, instruction);
        break;
    case LLVMCall:
    case LLVMInvoke:
        shadow_any_call(rewriter, instruction);
        break;
    case LLVMAlloca:
    case LLVMIndirectBr:
        sp_emit_concretize(rewriter, LLVMGetOperand(instruction, 0));
        break;
    case LLVMCallBr:
    case LLVMVAArg:
        sp_emit_concretize_all(rewriter);
        break;
    case LLVMLandingPad:
    case LLVMResume:
    case LLVMUnreachable:
    case LLVMFence:
        break;
    default:
        sp_shadow_computation(rewriter, instruction);
    }
}

// `phi` sits just after its shadow.
static void connect_phi(struct sp_rewriter * rewriter, LLVMValueRef phi) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef shadow = sp_shadow_of(rewriter, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(LLVMGetPreviousInstruction(phi), &shadow, &block, 1);
    }
}

// The first instruction that may use this one's result, before any code is inserted.
static LLVMValueRef follower_of(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMIsAInvokeInst(instruction) ? LLVMGetFirstInstruction(LLVMGetNormalDest(instruction))
                                                       : LLVMGetNextInstruction(instruction);
    while (next && (LLVMIsAPHINode(next) || LLVMIsALandingPadInst(next))) {
        next = LLVMGetNextInstruction(next);
    }
    return next ? next : instruction;
}

// A frame that is only reached through registers needs no clean shadow.
static bool addresses_its_frame(LLVMValueRef instruction) {
    return LLVMIsAAllocaInst(instruction) ||
           (sp_is_call(instruction) && LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction)));
}

void sp_shadow_function(struct sp_rewriter * rewriter, LLVMValueRef function) {
    struct sp_blocks blocks = sp_blocks_in_order(function);
    struct sp_values instructions = {0}, followers = {0};
    bool uses_frame = false;
    sp_find_detours(rewriter, &blocks);
    for (size_t i = 0; i < blocks.count; i++) {
        for (LLVMValueRef next = LLVMGetFirstInstruction(blocks.items[i]); next; next = LLVMGetNextInstruction(next)) {
            SP_PUSH(&instructions, next);
            SP_PUSH(&followers, follower_of(next));
            uses_frame |= addresses_its_frame(next);
        }
    }
    LLVMSetSection(function, SP_TRACED_SECTION);
    sp_insert_at_start(rewriter, LLVMGetEntryBasicBlock(function));
    if (uses_frame) {
        sp_emit_call(rewriter, rewriter->nothing, "sp_hook_enter_frame", NULL, 0);
    }
    sp_shadow_parameters(rewriter, function);
    struct sp_assumed_code assumed = sp_assumed_function(rewriter, function, &blocks);
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function))) {
        sp_emit_call(rewriter, rewriter->nothing, "sp_hook_receive_variadic", NULL, 0);
    }
    for (size_t i = 0; i < instructions.count; i++) {
        shadow_instruction(rewriter, &assumed, instructions.items[i]);
        sp_assumed_value(rewriter, &assumed, instructions.items[i], followers.items[i]);
    }
    for (size_t i = 0; i < instructions.count; i++) {
        if (LLVMIsAPHINode(instructions.items[i])) {
            connect_phi(rewriter, instructions.items[i]);
        }
    }
    sp_assumed_finish(rewriter, &assumed);
    sp_map_clear(&rewriter->shadows);
    sp_map_clear(&rewriter->detours);
    free((void *) blocks.items);
    free((void *) instructions.items);
    free((void *) followers.items);
}
