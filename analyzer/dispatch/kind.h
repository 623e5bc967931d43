// A kind of node: its words as polynomials over a few variables, each with bounds. Nodes of different layers, graphs
// and architectures have one kind, and the backend's code is explored once for each.
#pragma once

#include "base/text.h"
#include "dispatch/protocol.h"
#include "term/facts.h"

struct sp_kind {
    struct sp_strings arguments; // for dispatch/kind.c
    size_t n_variables;
    sp_term variables[SP_MAX_VARIABLES]; // what each stands for in this node
};

struct sp_word {
    sp_term term;
    bool is_extent;
    const char * text; // if not NULL, it stands there in place of a polynomial
};

// The facts must hold at every point. False if the node has too many variables, or one with no bounds.
bool sp_kind_make(struct sp_facts * facts, const struct sp_word * words, size_t count, struct sp_kind * kind);
