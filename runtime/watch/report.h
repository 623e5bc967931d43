// Tells of a broken rule in a running program.
#pragma once

#include "rules/rule.h"

struct sp_site {
    const void * node;   // the ggml tensor that is being checked; NULL in a constructor
    const char * where;  // the backend, or the constructor
    const void * caller; // to blame where the node's maker is not known
};

// Prints each rule once for each place in the program, and counts it. Returns false for a mere note.
bool sp_report(const struct sp_violation * violation, const struct sp_site * site);
