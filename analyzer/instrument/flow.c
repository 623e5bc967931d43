#include "analyzer/instrument/flow.h"

#include <stdbool.h>
#include <stdlib.h>

static unsigned successor_count(LLVMBasicBlockRef block) {
    return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

static LLVMBasicBlockRef successor(LLVMBasicBlockRef block, unsigned index) {
    return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), index);
}

static bool has(const struct sp_map * set, LLVMBasicBlockRef block) {
    return sp_map_get(set, (uintptr_t) block) != NULL;
}

// Adds what can be reached in one step or more, each block after its successors.
static void visit_successors(LLVMBasicBlockRef block, struct sp_map * seen, struct sp_blocks * order) {
    for (unsigned i = 0; i < successor_count(block); i++) {
        LLVMBasicBlockRef next = successor(block, i);
        if (!has(seen, next)) {
            sp_map_put(seen, (uintptr_t) next, next);
            visit_successors(next, seen, order);
            SP_PUSH(order, next);
        }
    }
}

struct sp_blocks sp_blocks_in_order(LLVMValueRef function) {
    struct sp_map seen = {0};
    struct sp_blocks order = {0};
    visit_successors(LLVMGetEntryBasicBlock(function), &seen, &order);
    SP_PUSH(&order, LLVMGetEntryBasicBlock(function));
    for (size_t i = 0, j = order.count - 1; i < j; i++, j--) {
        LLVMBasicBlockRef early = order.items[j];
        order.items[j] = order.items[i];
        order.items[i] = early;
    }
    sp_map_clear(&seen);
    return order;
}

struct sp_map sp_blocks_reached(LLVMBasicBlockRef from, LLVMBasicBlockRef barrier) {
    struct sp_map reached = {0};
    struct sp_blocks order = {0};
    sp_map_put(&reached, (uintptr_t) barrier, barrier);
    sp_map_put(&reached, (uintptr_t) from, from);
    visit_successors(from, &reached, &order);
    free(order.items);
    return reached;
}

// The blocks that lie on a cycle through `header`.
static struct sp_map cycle_through(LLVMBasicBlockRef header) {
    struct sp_map reached = {0}, members = {0};
    struct sp_blocks order = {0};
    visit_successors(header, &reached, &order);
    for (bool grew = has(&reached, header); grew;) {
        grew = false;
        for (size_t i = 0; i < order.count; i++) {
            LLVMBasicBlockRef block = order.items[i];
            for (unsigned j = 0; j < successor_count(block) && !has(&members, block); j++) {
                if (successor(block, j) == header || has(&members, successor(block, j))) {
                    sp_map_put(&members, (uintptr_t) block, block);
                    grew = true;
                }
            }
        }
    }
    sp_map_clear(&reached);
    free(order.items);
    return members;
}

// Where something has to be destroyed, a call that does not return is an invoke.
static bool never_goes_on(LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    return LLVMIsAUnreachableInst(last) ||
           (LLVMIsAInvokeInst(last) && LLVMIsAUnreachableInst(LLVMGetFirstInstruction(successor(block, 0))));
}

static bool is_abnormal(LLVMBasicBlockRef from, unsigned index) {
    return (LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(from)) && index == 1) ||
           never_goes_on(successor(from, index));
}

static bool find_ends(const struct sp_blocks * blocks, struct sp_loop * loop) {
    size_t ways_in = 0, ways_out = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        LLVMBasicBlockRef from = blocks->items[i];
        for (unsigned j = 0; j < successor_count(from); j++) {
            if (!has(&loop->members, from) && has(&loop->members, successor(from, j))) {
                ways_in += successor_count(from);
                loop->before = from;
            } else if (has(&loop->members, from) && !has(&loop->members, successor(from, j)) && !is_abnormal(from, j)) {
                ways_out++;
                loop->after = successor(from, j);
            }
        }
    }
    return ways_in == 1 && ways_out == 1;
}

struct sp_loops sp_find_simple_loops(const struct sp_blocks * blocks) {
    struct sp_loops loops = {0};
    for (size_t i = 0; i < blocks->count; i++) {
        struct sp_loop loop = {cycle_through(blocks->items[i]), NULL, NULL};
        bool is_new = find_ends(blocks, &loop) && successor(loop.before, 0) == blocks->items[i];
        if (is_new) {
            SP_PUSH(&loops, loop);
        } else {
            sp_map_clear(&loop.members);
        }
    }
    return loops;
}

static void add_predecessors(LLVMBasicBlockRef block, struct sp_map * members) {
    if (has(members, block)) {
        return;
    }
    sp_map_put(members, (uintptr_t) block, block);
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use; use = LLVMGetNextUse(use)) {
        if (LLVMIsAInstruction(LLVMGetUser(use))) {
            add_predecessors(LLVMGetInstructionParent(LLVMGetUser(use)), members);
        }
    }
}

// In their order, only the end of a loop leads back.
struct sp_map sp_natural_loop(const struct sp_blocks * blocks, LLVMBasicBlockRef header) {
    struct sp_map members = {0};
    for (size_t i = blocks->count; blocks->items[--i] != header;) {
        if (successor_count(blocks->items[i]) == 1 && successor(blocks->items[i], 0) == header) {
            sp_map_put(&members, (uintptr_t) header, header);
            add_predecessors(blocks->items[i], &members);
        }
    }
    return members;
}

LLVMValueRef sp_only_exit(const struct sp_blocks * blocks, const struct sp_map * members) {
    LLVMValueRef found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        for (unsigned j = 0; has(members, blocks->items[i]) && j < successor_count(blocks->items[i]); j++) {
            if (!has(members, successor(blocks->items[i], j)) && !is_abnormal(blocks->items[i], j)) {
                found = LLVMGetBasicBlockTerminator(blocks->items[i]);
                count++;
            }
        }
    }
    return count == 1 ? found : NULL;
}
