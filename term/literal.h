// Literals: a term lies inside, or outside, an interval. Regions and conditions are conjunctions of them.
#pragma once

#include "term/term.h"

struct sp_literal {
    struct sp_interval range;
    sp_term term; // 0 only if a limit on terms was passed
    bool outside;
};

// The canonical form: a primitive term, and `outside` only where both ends are finite.
struct sp_literal sp_literal_make(struct sp_terms * terms, sp_term term, struct sp_interval range, bool outside);
// That `condition` is 0, or is not.
struct sp_literal sp_literal_of_condition(struct sp_terms * terms, sp_term condition, bool truth);
struct sp_literal sp_literal_negate(struct sp_literal literal);
// A term that is 1 where the literal holds, else 0. A literal and its negation share one atom.
sp_term sp_literal_term(struct sp_terms * terms, struct sp_literal literal);
