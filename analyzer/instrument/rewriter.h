// What every pass needs: a place to insert code, calls of hooks, and the shadows of values.
#pragma once

#include "analyzer/instrument/instrument.h"
#include "base/map.h"
#include "tracer/abi/hooks.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

struct sp_values SP_LIST(LLVMValueRef);

struct sp_rewriter {
    const struct sp_instrumentation * options;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    LLVMTypeRef i8, i32, i64, pointer, nothing;
    LLVMValueRef no_term;
    struct sp_map shadows; // of the function in hand
    struct sp_map detours; // by its branches: the values that must agree, in pairs
    struct sp_map marks;   // by function: the address of its byte in the ledger's marks
};

struct sp_rewriter sp_rewriter_make(LLVMModuleRef module, const struct sp_instrumentation * options);

bool sp_is_defined_here(LLVMValueRef value);
bool sp_is_call(LLVMValueRef instruction);
bool sp_has_one_use(LLVMValueRef value);
// The name of the function that a call names directly, else "".
const char * sp_callee_name(LLVMValueRef call);
unsigned sp_attribute_kind(const char * name);
// The caller frees the items.
struct sp_values sp_instructions_of(LLVMValueRef function);

void sp_insert_before(struct sp_rewriter * rewriter, LLVMValueRef instruction);
void sp_insert_after(struct sp_rewriter * rewriter, LLVMValueRef instruction);
void sp_insert_at_start(struct sp_rewriter * rewriter, LLVMBasicBlockRef block);

bool sp_returns_in_memory(LLVMValueRef function);
// Puts a new first block ahead of the function's, which it returns. Code then goes into the new one.
LLVMBasicBlockRef sp_open_entry(struct sp_rewriter * rewriter, LLVMValueRef function);
// With its NUL, in that section of the object.
void sp_add_text(struct sp_rewriter * rewriter, const char * section, const char * text);

LLVMValueRef sp_u32(struct sp_rewriter * rewriter, uint64_t value);
LLVMValueRef sp_u64(struct sp_rewriter * rewriter, uint64_t value);
// The width of a pointer, or of an integer of up to 64 bits. Other types have no formulas, and give 0.
unsigned sp_word_width(LLVMTypeRef type);
bool sp_is_pointer(LLVMValueRef value);
// The value zero-extended to 64 bits; 0 if it is no word.
LLVMValueRef sp_emit_word(struct sp_rewriter * rewriter, LLVMValueRef value);
// The address of an element of a global array that the tracer defines.
LLVMValueRef sp_emit_slot(struct sp_rewriter * rewriter, const char * array, LLVMTypeRef element, size_t index);
LLVMValueRef sp_emit_call(struct sp_rewriter * rewriter, LLVMTypeRef result, const char * name,
                          LLVMValueRef * arguments, size_t count);

#define SP_CALL(rewriter, result, name, ...)                                                                           \
    sp_emit_call(rewriter, (rewriter)->result, name, (LLVMValueRef[]) {__VA_ARGS__},                                   \
                 SP_COUNT(((LLVMValueRef[]) {__VA_ARGS__})))
