// Contracts: what each of ggml's functions asserts, and the layouts of the tensors that it makes.
// They stand in for a prebuilt ggml, and explain an abort in one that is traced from source. A contract copies ggml's
// real arithmetic, truncations included; it is for a rule to flag the result.
#pragma once

#include "rules/rule.h"

#include <stddef.h>

enum { SP_MAX_CALL_ARGUMENTS = 20, SP_MAX_MADE = 8 };

struct sp_call {
    const struct sp_check * check;
    // The arguments, in order within each kind.
    const struct sp_tensor * tensors[SP_MAX_SOURCES];
    int64_t integers[SP_MAX_CALL_ARGUMENTS];
    float floats[SP_MAX_CALL_ARGUMENTS];
    struct sp_type type;
    bool in_place;
    int variant;
    // The context's memory pool.
    bool holds_data;
    uint64_t pool_used, pool_size, tensor_overhead;

    bool refused;
    int64_t answer; // of a function that returns a number
    int32_t params[SP_OP_PARAMS];
    uint32_t known_params; // bit i: params[i] is the result's op_params[i]
    size_t n_made;
    struct sp_tensor made[SP_MAX_MADE]; // their sources lead to all the others made in the call
};

struct sp_contract {
    const char * function; // without "ggml_" and "_inplace"
    // One letter an argument: c context, t tensor, o optional tensor, i int, l 64-bit integer, b bool, f float, y type,
    // n array of as many extents as the int before it says, a array of four extents, s optional array of four ints that
    // no layout uses, p pointer that no layout uses.
    const char * signature;
    // Returns the result; NULL if there is none, or if the call was refused.
    struct sp_tensor * (*apply)(struct sp_call * call);
    int variant;
};

// Ends with NULL, and each table with an empty row.
extern const struct sp_contract * const sp_contract_tables[];

// NULL if the function has no contract, or has one for another number of arguments.
const struct sp_contract * sp_contract_find(const char * function, size_t n_arguments, bool * in_place);
