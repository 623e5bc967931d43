// Refutes literals by taking each min and max in them for a variable of its own, and trying all its values.
//
// A count of tokens is often min(n_batch, n_ubatch, n_ctx): billions of points, and a few thousand values. Z3 stalls on
// the parity of its square.
#pragma once

#include "analyzer/solve/box.h"
#include "term/evaluate.h"

// The variables come from `chosen`, first come first served. Returns some of `all` that hold together at no point of
// the box, or none.
struct sp_literals sp_abstraction_refute(struct sp_evaluator * evaluator, struct sp_box * box,
                                         const struct sp_literals * chosen, const struct sp_literals * all);
