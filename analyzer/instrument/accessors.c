// Unoptimised C++ spends most of its time in the standard library's smallest functions, and each call passes shadows.
#include "analyzer/instrument/flow.h"
#include "analyzer/instrument/passes.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { MAX_WEIGHT = 48, TOO_HEAVY = MAX_WEIGHT + 1 };

static bool has_attribute(LLVMValueRef function, const char * name) {
    return LLVMGetEnumAttributeAtIndex(function, (LLVMAttributeIndex) LLVMAttributeFunctionIndex,
                                       sp_attribute_kind(name));
}

static bool may_dissolve(const struct sp_rewriter * rewriter, LLVMValueRef function) {
    size_t length;
    const char * symbol = LLVMGetValueName2(function, &length);
    return sp_is_defined_here(function) && LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage &&
           sp_strings_match(SP_STRINGS("_ZSt*", "_ZNSt*", "_ZNKSt*", "_ZN9__gnu_cxx*", "_ZNK9__gnu_cxx*"), symbol) &&
           LLVMCountBasicBlocks(function) <= MAX_WEIGHT / 4 &&
           sp_assumption_find(rewriter->options->assumptions, symbol) < 0;
}

void sp_drop_size_hints(struct sp_rewriter * rewriter, LLVMValueRef function) {
    (void) rewriter;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch) ||
            !LLVMIsAUnreachableInst(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0)))) {
            continue;
        }
        LLVMValueRef test = LLVMGetCondition(branch),
                     limit = LLVMGetICmpPredicate(test) == LLVMIntUGT ? LLVMGetOperand(test, 1) : NULL;
        if (limit && LLVMIsACallInst(limit) && fnmatch("_ZNKSt*8max_sizeEv", sp_callee_name(limit), 0) == 0 &&
            sp_has_one_use(test) && sp_has_one_use(limit)) {
            LLVMSetCondition(branch, LLVMConstNull(LLVMTypeOf(test)));
            LLVMInstructionEraseFromParent(test);
            LLVMInstructionEraseFromParent(limit);
        }
    }
}

static bool has_loop(LLVMValueRef function) {
    struct sp_blocks blocks = sp_blocks_in_order(function);
    struct sp_loops loops = sp_find_simple_loops(&blocks);
    for (size_t i = 0; i < loops.count; i++) {
        sp_map_clear(&loops.items[i].members);
    }
    free(loops.items);
    free((void *) blocks.items);
    return loops.count;
}

// Its instructions and those of all that it calls. A loop would become its caller's, which an assumption may name.
static size_t weigh(const struct sp_rewriter * rewriter, struct sp_map * weights, LLVMValueRef function) {
    size_t weight = (size_t) sp_map_get(weights, (uintptr_t) function);
    if (weight) {
        return weight;
    }
    sp_map_put(weights, (uintptr_t) function, (void *) TOO_HEAVY);
    if (!may_dissolve(rewriter, function) || has_loop(function)) {
        return TOO_HEAVY;
    }
    struct sp_values instructions = sp_instructions_of(function);
    weight = instructions.count;
    for (size_t i = 0; i < instructions.count && weight <= MAX_WEIGHT; i++) {
        LLVMValueRef call = instructions.items[i], callee = sp_is_call(call) ? LLVMGetCalledValue(call) : NULL;
        if (callee && (!LLVMIsAFunction(callee) || LLVMIsAInvokeInst(call))) {
            weight = TOO_HEAVY;
        } else if (callee && !LLVMGetIntrinsicID(callee) &&
                   !(has_attribute(callee, "noreturn") && has_attribute(callee, "nounwind"))) {
            weight += weigh(rewriter, weights, callee);
        }
    }
    free((void *) instructions.items);
    sp_map_put(weights, (uintptr_t) function, (void *) weight);
    return weight;
}

void sp_choose_accessors(struct sp_rewriter * rewriter) {
    const LLVMAttributeIndex whole = (LLVMAttributeIndex) LLVMAttributeFunctionIndex;
    struct sp_map weights = {0};
    for (LLVMValueRef function = LLVMGetFirstFunction(rewriter->module); function;
         function = LLVMGetNextFunction(function)) {
        if (weigh(rewriter, &weights, function) <= MAX_WEIGHT) {
            LLVMRemoveEnumAttributeAtIndex(function, whole, sp_attribute_kind("noinline"));
            LLVMAddAttributeAtIndex(
                function, whole,
                LLVMCreateEnumAttribute(LLVMGetModuleContext(rewriter->module), sp_attribute_kind("alwaysinline"), 0));
        }
    }
    sp_map_clear(&weights);
}
