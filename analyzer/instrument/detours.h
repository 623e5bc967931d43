// Branches whose two sides may come to the same thing.
#pragma once

#include "analyzer/instrument/flow.h"
#include "analyzer/instrument/rewriter.h"

// Call before the function has shadows: it computes what each such branch might skip ahead of that branch.
void sp_find_detours(struct sp_rewriter * rewriter, const struct sp_blocks * blocks);
// The shadow of a branch's condition, or none in a run in which its sides agree.
LLVMValueRef sp_emit_deciding_shadow(struct sp_rewriter * rewriter, LLVMValueRef branch);
