// The calls that instrumented code makes into the tracer. Each value has a shadow: 0, or a term over the parameters.
//
// An integer of w bits equals its term modulo 2^w. A pointer in a register equals its term up to a constant, so that
// taking the address of a field needs no call; sp_hook_exact settles the constant.
#pragma once

#include "term/floating.h"

// Every instrumented function lies in this section, which is how a call knows that its callee takes shadows.
#define SP_TRACED_SECTION "sp_traced"

enum { SP_MAX_SLOTS = 256 };
enum { SP_DEPENDENT = 1 }; // the term for "may depend on any parameter"

enum sp_operator {
    SP_ADD,
    SP_SUBTRACT,
    SP_MULTIPLY,
    SP_DIVIDE,
    SP_REMAINDER,
    SP_SHIFT_LEFT,
    SP_SHIFT_RIGHT,
    SP_AND,
    SP_OR,
    SP_XOR,
    SP_EQUAL,
    SP_UNEQUAL,
    SP_LESS,
    SP_LESS_OR_EQUAL,
    SP_MIN,
    SP_MAX,
    SP_ADD_OVERFLOWS,
    SP_SUBTRACT_OVERFLOWS,
    SP_MULTIPLY_OVERFLOWS,
    SP_ABSOLUTE,
    SP_EXTEND,
};

// A code is an operator, these flags, and the operands' width in bits.
enum { SP_OPERATOR_MASK = 0x3F, SP_SIGNED = 0x40, SP_POINTERS = 0x80, SP_WIDTH_SHIFT = 8 };

// A float's code is one of term/floating.h, SP_SIGNED, and the width of the integer that is converted. For a
// comparison, the outcomes that make it true take the width's place. Floats are passed as the bits of a double.
enum { SP_IF_EQUAL = 1, SP_IF_GREATER = 2, SP_IF_LESS = 4 };

enum sp_access { SP_ACCESS_INTEGER, SP_ACCESS_POINTER, SP_ACCESS_FLOAT, SP_ACCESS_OTHER };

// A caller stores one slot for each scalar of its arguments, and the callee clears those that it reads: a callback
// from code that is not instrumented therefore finds zeros.
extern sp_term sp_hook_arguments[SP_MAX_SLOTS], sp_hook_results[SP_MAX_SLOTS];
extern uint64_t sp_hook_values[SP_MAX_SLOTS];        // of the arguments, where the callee may not be instrumented
extern const void * sp_hook_originals[SP_MAX_SLOTS]; // of structs that are passed by value
extern ptrdiff_t sp_hook_marks_shift; // from the section of the ledger's marks to where they are really set

sp_term sp_hook_operate(uint32_t code, sp_term a, sp_term b, uint64_t x, uint64_t y);
sp_term sp_hook_select(uint32_t code, sp_term condition, sp_term a, sp_term b, uint64_t chosen, uint64_t x, uint64_t y);
sp_term sp_hook_float(uint32_t code, sp_term a, sp_term b, uint64_t x, uint64_t y);
sp_term sp_hook_power(uint32_t code, sp_term a, sp_term b, uint64_t x, uint64_t y);
sp_term sp_hook_index(sp_term pointer, sp_term index, uint64_t value, uint32_t width, uint64_t stride);
sp_term sp_hook_exact(sp_term pointer, uint64_t value);
// For an operation that has no model: its result concretizes its operands if it ever decides anything.
sp_term sp_hook_join(sp_term a, sp_term b);

// Whether two values are the same at every point of the region.
uint32_t sp_hook_agree(sp_term a, sp_term b, uint64_t x, uint64_t y);
void sp_hook_branch(sp_term condition, uint64_t taken);
void sp_hook_switch(sp_term term, uint64_t value, uint32_t width, const uint64_t * cases, uint32_t n_cases);
void sp_hook_concretize(sp_term term);
void sp_hook_concretize_all(void);
void sp_hook_doomed(void); // an abort follows
void sp_hook_exit_status(sp_term status, uint64_t value);

sp_term sp_hook_load(const void * address, sp_term where, uint64_t size, uint32_t access);
void sp_hook_store(void * address, sp_term where, uint64_t size, uint32_t access, sp_term term, uint64_t value);
void sp_hook_copy(void * to, const void * from, uint64_t size);
void sp_hook_fill(void * to, sp_term byte, uint64_t size);
void sp_hook_concretize_memory(const void * address, uint64_t size);
void sp_hook_enter_frame(void);
void sp_hook_receive_struct(void * copy, uint32_t slot, uint64_t size);

// Around a call whose callee is not defined in the same unit, or takes a variable number of arguments.
uint32_t sp_hook_call(const void * callee, uint32_t n_slots, uint32_t n_fixed);
void sp_hook_return(uint32_t token, uint64_t value, uint32_t n_results);
void sp_hook_receive_variadic(void);

// Around assumed code. The token is 0 if tracing went on as before, as it does if `inputs`, the term
// that the code's arguments depend on, is 0.
uint32_t sp_hook_assume_begin(uint32_t assumption, uint32_t independent, sp_term inputs);
void sp_hook_assume_end(uint32_t token);
sp_term sp_hook_fill_result(uint64_t end, sp_term first, uint64_t start, sp_term count, uint64_t n);
