// The values of terms at one point.
#pragma once

#include "term/literal.h"

struct sp_point {
    uint64_t given; // bit i: parameter i has a value
    int64_t values[SP_MAX_PARAMETERS];
};

struct sp_evaluator {
    const struct sp_terms * terms;
    const struct sp_point * point;
    struct sp_memo * memos;
    uint64_t epoch;
};

void sp_evaluator_init(struct sp_evaluator * evaluator, const struct sp_terms * terms);
// Call again whenever a value of the point changes.
void sp_evaluator_move(struct sp_evaluator * evaluator, const struct sp_point * point);
// SP_INFINITY if the value does not fit, is opaque, or needs a parameter that is not given.
sp_int sp_evaluate(struct sp_evaluator * evaluator, sp_term term);
// False also where the term has no value.
bool sp_evaluate_literal(struct sp_evaluator * evaluator, struct sp_literal literal);
// Until the next move, the term has this value whatever its operands are.
void sp_evaluator_assume(struct sp_evaluator * evaluator, sp_term term, sp_int value);
