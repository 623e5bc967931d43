// Terms with parts replaced.
#pragma once

#include "analyzer/solve/space.h"

// With each min, max and choice replaced by the operand that it takes at the evaluator's point.
sp_term sp_term_nearby(struct sp_terms * terms, struct sp_evaluator * evaluator, sp_term term);

// With the parameter replaced at any depth.
sp_term sp_term_at_value(struct sp_terms * terms, sp_term term, sp_term parameter, sp_int value);
