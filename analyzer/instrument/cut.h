// A place in the project's code at which a function of the harness is called, in traced and in native runs alike.
#pragma once

#include "base/text.h"

enum sp_moment {
    SP_CUT_BEFORE,   // with the function's arguments
    SP_CUT_AFTER,    // with its result, if that is a number or a pointer, which it replaces; then the arguments
    SP_CUT_INSTEAD,  // with its arguments, for its result
    SP_CUT_SHORTCUT, // the same, but the function runs after all if that is 0
    SP_CUT_SKIP,     // for a function with no result, which returns at once if the callee says true
};

struct sp_cut {
    struct sp_strings functions; // as in an assumption
    enum sp_moment moment;
    const char * callee;
    const char * reason; // what a proof then assumes; may be NULL
    bool is_required;    // it is an error if it matches nothing
};

struct sp_cuts SP_LIST(struct sp_cut);
