// A function's control flow: the order of its blocks, and its loops.
#pragma once

#include "base/list.h"
#include "base/map.h"

#include <llvm-c/Core.h>

struct sp_blocks SP_LIST(LLVMBasicBlockRef);

// An outermost loop with one way in and one way out, exceptions and aborts aside.
struct sp_loop {
    struct sp_map members;
    LLVMBasicBlockRef before, after;
};

struct sp_loops SP_LIST(struct sp_loop);

// The reachable blocks, each after those that dominate it.
struct sp_blocks sp_blocks_in_order(LLVMValueRef function);
// Those two blocks, and all that `from` leads to without passing `barrier`.
struct sp_map sp_blocks_reached(LLVMBasicBlockRef from, LLVMBasicBlockRef barrier);
// Critical edges must be split.
struct sp_loops sp_find_simple_loops(const struct sp_blocks * blocks);
// The blocks of the loop that starts at `header`, at any depth. None if no loop does.
struct sp_map sp_natural_loop(const struct sp_blocks * blocks, LLVMBasicBlockRef header);
// The instruction by which those are left, exceptions and aborts aside. NULL unless there is just one.
LLVMValueRef sp_only_exit(const struct sp_blocks * blocks, const struct sp_map * members);
