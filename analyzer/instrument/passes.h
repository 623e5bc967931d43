// The passes over a module and over each function, in the order in which they run.
#pragma once

#include "analyzer/instrument/rewriter.h"

void sp_use_init_arrays(struct sp_rewriter * rewriter);
// ggml is built as several shared libraries, which may each define the same variable and then share it.
void sp_share_variables(struct sp_rewriter * rewriter);
// See matches.h.
void sp_note_matches(struct sp_rewriter * rewriter, LLVMValueRef function);
void sp_cut_function(struct sp_rewriter * rewriter, LLVMValueRef function);
// Code generation would drop a division whose result is unused or follows from its form, as that of x / x does, and its
// trap with it.
void sp_keep_divisions(struct sp_rewriter * rewriter, LLVMValueRef function);
// Whether a * b + c is rounded once or twice would be up to the code generator.
void sp_unfuse_products(struct sp_rewriter * rewriter, LLVMValueRef function);
// clang folds a constant division by zero, or a shift past the width, to no value at all. A run that uses it is
// undecided.
void sp_refuse_poison(struct sp_rewriter * rewriter, LLVMValueRef function);
void sp_replace_std_extremes(struct sp_rewriter * rewriter, LLVMValueRef function);
// libstdc++ tells the optimiser that no size passes max_size(). Unoptimised, that call is most of a string's cost.
void sp_drop_size_hints(struct sp_rewriter * rewriter, LLVMValueRef function);
// In a CPU kernel, adds the calls that tracer/abi/api.h ends with.
void sp_mark_data_loops(struct sp_rewriter * rewriter, LLVMValueRef function);
// Marks the functions that are to be inlined.
void sp_choose_accessors(struct sp_rewriter * rewriter);
// Where an assumption has `results: data`, lets the tracer leave that work out.
void sp_skip_data_work(struct sp_rewriter * rewriter, LLVMValueRef function);
// See ledger.h. `unit` tells this one from all others.
void sp_keep_ledger(struct sp_rewriter * rewriter, const char * unit);
// So that code can go after an invoke, ahead of every use of its result.
void sp_remove_trivial_phis(struct sp_rewriter * rewriter, LLVMValueRef function);
// Where an assumption allows it, passes the test and the index of each counting loop through the tracer.
void sp_mark_counting_loops(struct sp_rewriter * rewriter, LLVMValueRef function);
// Surrounds each call of ggml with the calls in tracer/abi/api.h.
void sp_mark_ggml_calls(struct sp_rewriter * rewriter, LLVMValueRef function);
void sp_mark_ggml_free(struct sp_rewriter * rewriter);
void sp_shadow_function(struct sp_rewriter * rewriter, LLVMValueRef function);
void sp_mark_entry(struct sp_rewriter * rewriter, LLVMValueRef function);
