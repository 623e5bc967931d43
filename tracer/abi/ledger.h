// What a traced program records of its own code, so that a proof can be tied to the functions that it reached.
//
// The ledger has an entry for each function and variable that a unit defines. The marks have a byte for each entry, in
// the same order, which a function sets when it is entered.
#pragma once

#include <stdint.h>

#define SP_LEDGER_SECTION "sp_ledger"
#define SP_MARKS_SECTION "sp_marks"

// The name under which each unit lists its constructors, its destructors and its assembly code.
enum { SP_LEDGER_STARTUP = 1 };

// Names and contents are digests. The names that it refers to follow it.
struct sp_ledger_entry {
    uint64_t name;
    uint64_t content; // without source lines, and without the numbers that the compiler gives to types and strings
    uint32_t is_function, n_references;
};

// A symbol of each program whose main takes the environment as its third argument.
#define SP_TAKES_ENVIRONMENT "sp_main_takes_environment"
