// Lets dispatch/cpu.c end a run where a kernel begins to go through its data.
#include <stdlib.h>

#include "analyzer/instrument/flow.h"
#include "analyzer/instrument/passes.h"

// Whether it can be reached from itself.
static bool is_in_loop(LLVMBasicBlockRef block) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
    bool found = false;
    for (unsigned i = 0; block != entry && !found && i < LLVMGetNumSuccessors(end); i++) {
        struct sp_map reached = sp_blocks_reached(LLVMGetSuccessor(end, i), entry);
        found = sp_map_get(&reached, (uintptr_t) block);
        sp_map_clear(&reached);
    }
    return found;
}

// A tensor's data has no type of ggml_tensor's kind, and lies in no variable.
static bool may_index_data(LLVMValueRef instruction) {
    LLVMValueRef base = LLVMIsAGetElementPtrInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    return base && LLVMGetNumOperands(instruction) == 2 && sp_is_pointer(base) && !LLVMIsAAllocaInst(base) &&
           !LLVMIsAConstant(base);
}

static void replace_block_operation(struct sp_rewriter * rewriter, LLVMValueRef call) {
    LLVMValueRef to = LLVMGetOperand(call, 0), size = LLVMGetOperand(call, 2);
    if (!LLVMIsAConstantInt(size) && LLVMTypeOf(size) == rewriter->i64) {
        sp_insert_before(rewriter, call);
        SP_CALL(rewriter, nothing, LLVMIsAMemSetInst(call) ? "sp_kernel_fill" : "sp_kernel_copy", to,
                LLVMGetOperand(call, 1), size);
        LLVMInstructionEraseFromParent(call);
    }
}

void sp_mark_data_loops(struct sp_rewriter * rewriter, LLVMValueRef function) {
    struct sp_values instructions = sp_instructions_of(function);
    LLVMBasicBlockRef known = NULL;
    bool repeats = false;
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        if (LLVMIsAMemIntrinsic(instruction)) {
            replace_block_operation(rewriter, instruction);
        } else if (may_index_data(instruction)) {
            repeats = LLVMGetInstructionParent(instruction) == known
                          ? repeats
                          : is_in_loop(LLVMGetInstructionParent(instruction));
            known = LLVMGetInstructionParent(instruction);
            if (repeats) {
                sp_insert_before(rewriter, instruction);
                SP_CALL(rewriter, nothing, "sp_kernel_reach", LLVMGetOperand(instruction, 0));
            }
        }
    }
    free(instructions.items);
}
