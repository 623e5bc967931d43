// Terms and literals as people read them. `/` rounds down.
#pragma once

#include "analyzer/solve/space.h"

char * sp_formula_of_term(struct sp_space * space, sp_term term);
char * sp_formula_of_literal(struct sp_space * space, struct sp_literal literal);
// Joined by "and"; "always" for none.
char * sp_formula_of_all(struct sp_space * space, const struct sp_literals * literals);
