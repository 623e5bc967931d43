// A detour is a block with no effect that one side of a branch passes through, as in `a || b` and `if (a) x += y`.
// Where it rejoins the other side with the same values, the branch decides nothing and need not split the region.
#include "analyzer/instrument/detours.h"

#include "analyzer/instrument/shadows.h"

enum { MAX_INSTRUCTIONS = 12 };

struct edge {
    LLVMBasicBlockRef from, to;
};

static struct edge follow(LLVMValueRef branch, unsigned side) {
    struct edge edge = {LLVMGetInstructionParent(branch), LLVMGetSuccessor(branch, side)};
    LLVMValueRef first = LLVMGetFirstInstruction(edge.to);
    bool only_forwards = LLVMIsABranchInst(first) && !LLVMIsConditional(first);
    return only_forwards ? (struct edge) {edge.to, LLVMGetSuccessor(first, 0)} : edge;
}

// A field of a struct, or an element of an array that is such a field.
struct field {
    LLVMValueRef object, index;
    LLVMTypeRef type;
    uint64_t length;
};

static bool steps_inside(LLVMValueRef address, LLVMTypeKind kind) {
    return LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 3 &&
           LLVMGetTypeKind(LLVMGetGEPSourceElementType(address)) == kind && LLVMIsNull(LLVMGetOperand(address, 1));
}

static struct field field_at(LLVMValueRef address) {
    struct field field = {0};
    if (steps_inside(address, LLVMArrayTypeKind)) {
        field.index = LLVMGetOperand(address, 2);
        field.index = LLVMIsASExtInst(field.index) ? LLVMGetOperand(field.index, 0) : field.index;
        field.length = LLVMGetArrayLength2(LLVMGetGEPSourceElementType(address));
        address = LLVMGetOperand(address, 0);
    }
    if (steps_inside(address, LLVMStructTypeKind)) {
        field.object = LLVMGetOperand(address, 0);
        field.type = LLVMGetGEPSourceElementType(address);
    }
    return field;
}

// The branch may be all that guards the address, unless its own condition read the same struct at the same index.
static bool can_load_early(LLVMValueRef load, LLVMValueRef branch) {
    struct field wanted = field_at(LLVMGetOperand(load, 0));
    LLVMValueRef condition = LLVMGetCondition(branch);
    for (unsigned i = 0; wanted.object && !LLVMGetVolatile(load) && LLVMIsAICmpInst(condition) && i < 2; i++) {
        LLVMValueRef operand = LLVMGetOperand(condition, i);
        struct field read = LLVMIsALoadInst(operand) ? field_at(LLVMGetOperand(operand, 0)) : (struct field) {0};
        if (read.object == wanted.object && read.type == wanted.type && read.index == wanted.index &&
            read.length == wanted.length) {
            return true;
        }
    }
    return false;
}

static bool can_run_early(LLVMValueRef instruction, LLVMValueRef branch) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMICmp:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMGetElementPtr:
        return sp_word_width(LLVMTypeOf(instruction));
    case LLVMLoad:
        return sp_word_width(LLVMTypeOf(instruction)) && can_load_early(instruction, branch);
    default:
        return false;
    }
}

static bool is_detour(LLVMBasicBlockRef block, LLVMValueRef branch) {
    LLVMValueRef next = LLVMGetFirstInstruction(block);
    for (size_t count = 0; count < MAX_INSTRUCTIONS && can_run_early(next, branch); count++) {
        next = LLVMGetNextInstruction(next);
    }
    // With no other way in, nothing beyond it uses its values but through a phi.
    return LLVMIsABranchInst(next) && sp_has_one_use(LLVMBasicBlockAsValue(block));
}

static LLVMValueRef incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from) {
        i++;
    }
    return LLVMGetIncomingValue(phi, i);
}

static bool can_compare(struct edge direct, struct edge around) {
    bool can = direct.to == around.to;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(direct.to); can && LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        LLVMValueRef a = incoming(phi, direct.from), b = incoming(phi, around.from);
        can = a == b || (sp_word_width(LLVMTypeOf(phi)) && !LLVMIsUndef(a) && !LLVMIsUndef(b) &&
                         !(LLVMIsConstant(a) && LLVMIsConstant(b)));
    }
    return can;
}

static LLVMValueRef copy_of(const struct sp_map * copies, LLVMValueRef value) {
    LLVMValueRef copy = sp_map_get(copies, (uintptr_t) value);
    return copy ? copy : value;
}

static void copy_before(struct sp_rewriter * rewriter, LLVMValueRef branch, LLVMBasicBlockRef block,
                        struct sp_map * copies) {
    sp_insert_before(rewriter, branch);
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); !LLVMIsABranchInst(next);
         next = LLVMGetNextInstruction(next)) {
        LLVMValueRef copy = LLVMInstructionClone(next);
        for (unsigned i = 0; i < (unsigned) LLVMGetNumOperands(copy); i++) {
            LLVMSetOperand(copy, i, copy_of(copies, LLVMGetOperand(copy, i)));
        }
        LLVMInsertIntoBuilder(rewriter->builder, copy);
        sp_map_put(copies, (uintptr_t) next, copy);
    }
}

static bool note_detour(struct sp_rewriter * rewriter, LLVMValueRef branch, unsigned side) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(branch, side);
    if (!is_detour(block, branch)) {
        return false;
    }
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    struct edge direct = follow(branch, !side);
    for (unsigned way = 0; way < LLVMGetNumSuccessors(end); way++) {
        struct edge around = follow(end, way);
        if (!can_compare(direct, around)) {
            continue;
        }
        struct sp_map copies = {0};
        struct sp_values * pairs = sp_allocate(1, sizeof *pairs);
        copy_before(rewriter, branch, block, &copies);
        if (LLVMIsConditional(end)) {
            SP_PUSH(pairs, copy_of(&copies, LLVMGetCondition(end)));
            SP_PUSH(pairs, LLVMConstInt(LLVMTypeOf(LLVMGetCondition(end)), !way, false));
        }
        for (LLVMValueRef phi = LLVMGetFirstInstruction(direct.to); LLVMIsAPHINode(phi);
             phi = LLVMGetNextInstruction(phi)) {
            if (incoming(phi, direct.from) != incoming(phi, around.from)) {
                SP_PUSH(pairs, incoming(phi, direct.from));
                SP_PUSH(pairs, copy_of(&copies, incoming(phi, around.from)));
            }
        }
        sp_map_put(&rewriter->detours, (uintptr_t) branch, pairs);
        sp_map_clear(&copies);
        return true;
    }
    return false;
}

void sp_find_detours(struct sp_rewriter * rewriter, const struct sp_blocks * blocks) {
    for (size_t i = 0; i < blocks->count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(blocks->items[i]);
        if (LLVMIsABranchInst(branch) && LLVMIsConditional(branch) && !note_detour(rewriter, branch, 0)) {
            note_detour(rewriter, branch, 1);
        }
    }
}

LLVMValueRef sp_emit_deciding_shadow(struct sp_rewriter * rewriter, LLVMValueRef branch) {
    LLVMValueRef shadow = sp_shadow_of(rewriter, LLVMGetCondition(branch));
    struct sp_values * pairs = sp_map_get(&rewriter->detours, (uintptr_t) branch);
    if (!pairs) {
        return shadow;
    }
    LLVMValueRef agree = LLVMConstAllOnes(LLVMTypeOf(LLVMGetCondition(branch)));
    for (size_t i = 0; shadow != rewriter->no_term && i < pairs->count; i += 2) {
        LLVMValueRef a = pairs->items[i], b = pairs->items[i + 1];
        LLVMValueRef same = SP_CALL(rewriter, i32, "sp_hook_agree", sp_shadow_of(rewriter, a),
                                    sp_shadow_of(rewriter, b), sp_emit_word(rewriter, a), sp_emit_word(rewriter, b));
        agree = LLVMBuildAnd(rewriter->builder, agree, LLVMBuildIsNotNull(rewriter->builder, same, ""), "");
    }
    free((void *) pairs->items);
    free(pairs);
    return shadow == rewriter->no_term ? shadow
                                       : LLVMBuildSelect(rewriter->builder, agree, rewriter->no_term, shadow, "");
}
