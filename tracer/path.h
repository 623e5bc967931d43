// The constraints that describe every point that takes the same path as this run.
#pragma once

#include "tracer/tracer.h"

// The literal holds at this point, and what follows depends on that.
void sp_path_require(struct sp_literal literal);
// The same, where points that get here and break it are outside the ranges.
void sp_path_assume(struct sp_literal literal);
// Records a parameter's own range, without simplifying later terms by it.
void sp_path_declare(struct sp_literal literal);
// Returns whether the term lies in the range at this point, and requires that answer.
bool sp_path_test(sp_term term, struct sp_interval range);

// Narrows the region to the points where the term has the value that it has now.
void sp_path_concretize(sp_term term, const char * reason);
// Whether the term has one value in the whole region. May say no when it has.
bool sp_path_is_settled(sp_term term);
// Whether a parameter in it was given more than one value.
bool sp_path_can_vary(sp_term term);
// Works even while tracing is paused. With no reason, it counts as a branch.
void sp_path_concretize_parameter(unsigned index, const char * reason);
// Narrows the region to this point, which is right whatever the program does next.
void sp_path_concretize_all(const char * reason);
