// Code that is run but not traced in full, on the word of whoever wrote the assumption.
#pragma once

#include "base/text.h"

enum sp_assumption_scope {
    SP_SCOPE_CALL,    // the whole call
    SP_SCOPE_LOOPS,   // the function's loops that have one way out
    SP_SCOPE_FILL,    // the whole call, where an argument depends on a parameter; a returned end keeps its formula
    SP_SCOPE_SUMMARY, // nothing is skipped, but in a counting loop the second iteration stands for all later ones
};

struct sp_assumption {
    struct sp_strings functions; // patterns over symbols, or over names without template arguments and parameters
    enum sp_assumption_scope scope;
    bool independent; // what it returns and writes is the same at every point
    const char * reason;
    bool is_data;     // what it writes decides nothing, so a trace need not run it
    bool is_required; // it is an error if it matches nothing
};

struct sp_assumptions SP_LIST(struct sp_assumption);

// So that std::vector<int>(n) does not concretize n. The memory is new, so nothing can tell how far it was filled.
struct sp_assumption sp_assumption_of_filling(void);
// The index of the first assumption that names the function with this symbol, or -1.
int sp_assumption_find(const struct sp_assumptions * assumptions, const char * symbol);
// The plain name of the function with this symbol. The caller frees it.
char * sp_symbol_name(const char * symbol);
// Whether it is surely a function.
bool sp_symbol_has_parameters(const char * symbol);
// "ns::f" for "int ns::f<int>(char) const". The caller frees it.
char * sp_plain_function_name(const char * demangled);
