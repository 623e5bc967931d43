// The shadows of SSA values. A struct or an array has one term for each scalar in it, its leaves.
#pragma once

#include "analyzer/instrument/rewriter.h"

struct sp_leaf {
    LLVMTypeRef type;
    uint64_t offset;
};

bool sp_is_aggregate(LLVMTypeRef type);
size_t sp_leaf_count(LLVMTypeRef type);
struct sp_leaf sp_leaf_at(struct sp_rewriter * rewriter, LLVMTypeRef type, size_t index);
// The number of the first leaf of the part that an extractvalue or insertvalue names.
size_t sp_first_leaf_named(LLVMValueRef instruction);
LLVMValueRef sp_emit_leaf_value(struct sp_rewriter * rewriter, LLVMValueRef value, size_t index);

// An i32, or an array of them for an aggregate. It is a constant where no term is possible.
LLVMValueRef sp_shadow_of(struct sp_rewriter * rewriter, LLVMValueRef value);
void sp_set_shadow(struct sp_rewriter * rewriter, LLVMValueRef value, LLVMValueRef shadow);
LLVMValueRef sp_leaf_shadow(struct sp_rewriter * rewriter, LLVMValueRef value, size_t index);
void sp_set_leaf_shadow(struct sp_rewriter * rewriter, LLVMValueRef value, size_t index, LLVMValueRef term);

// `joined` and all the terms of the value, as one opaque term.
LLVMValueRef sp_emit_join(struct sp_rewriter * rewriter, LLVMValueRef joined, LLVMValueRef value);
void sp_emit_concretize(struct sp_rewriter * rewriter, LLVMValueRef value);
void sp_emit_concretize_all(struct sp_rewriter * rewriter);
// For an instruction with no model and no side effect: its result is some function of its operands.
void sp_shadow_opaquely(struct sp_rewriter * rewriter, LLVMValueRef instruction);
// `operation` is an sp_operator, with SP_SIGNED if it applies. `b` may be NULL.
LLVMValueRef sp_emit_operation(struct sp_rewriter * rewriter, uint32_t operation, LLVMValueRef a, LLVMValueRef b);

bool sp_is_float(LLVMTypeRef type); // or a double
// The shadow of an instruction or a call that term/floating.h can express, else NULL.
LLVMValueRef sp_emit_float(struct sp_rewriter * rewriter, LLVMValueRef instruction);

// One function for each kind of instruction. Code goes in before the instruction.
void sp_shadow_computation(struct sp_rewriter * rewriter, LLVMValueRef instruction);
void sp_shadow_load(struct sp_rewriter * rewriter, LLVMValueRef load);
void sp_shadow_store(struct sp_rewriter * rewriter, LLVMValueRef store);
void sp_shadow_atomic(struct sp_rewriter * rewriter, LLVMValueRef atomic);
void sp_shadow_address(struct sp_rewriter * rewriter, LLVMValueRef element_pointer);
void sp_shadow_intrinsic(struct sp_rewriter * rewriter, LLVMValueRef call);
void sp_shadow_call(struct sp_rewriter * rewriter, LLVMValueRef call);
void sp_shadow_parameters(struct sp_rewriter * rewriter, LLVMValueRef function);
