// What follows from a set of literals by interval reasoning. It is never wrong and often incomplete; most assertions
// of a graph builder are settled here, with no call to the solver.
#pragma once

#include "term/literal.h"

enum { SP_MAX_AREAS = 8 };

struct sp_facts {
    struct sp_terms * terms;
    struct sp_fact * facts;
    uint64_t generation; // of the literals
    uint64_t epoch;      // of the bounds derived from them
    unsigned effort;     // rewritings left for the question in hand
    bool contradictory;
    sp_term areas[SP_MAX_AREAS]; // products that a literal bounds more closely than their factors do
    size_t n_areas;
};

void sp_facts_init(struct sp_facts * facts, struct sp_terms * terms);
void sp_facts_reset(struct sp_facts * facts);
void sp_facts_learn(struct sp_facts * facts, struct sp_literal literal);

// Holds the term's value at every point that satisfies the literals.
struct sp_interval sp_facts_bounds(struct sp_facts * facts, sp_term term);
bool sp_facts_imply(struct sp_facts * facts, struct sp_literal literal);
// The same literal where the facts hold; `x != 0` becomes `x >= 1` if x is not negative.
struct sp_literal sp_facts_sharpen(struct sp_facts * facts, struct sp_literal literal);
