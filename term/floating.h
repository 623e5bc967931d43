// Floating-point arithmetic inside terms, exactly as the machine rounds it.
//
// A float or a double stands in a term for its rank, an integer that grows with it, so that intervals still apply. Both
// zeros have rank 0. That loses nothing, since a division by zero, like all that is not finite, gives SP_NOT_FINITE,
// and so does whatever is computed from it.
#pragma once

#include "term/term.h"

// The numbers are stored in baselines.
enum sp_float_operator {
    SP_FLOAT_OF_INTEGER = 0,
    SP_FLOAT_ROUNDED = 1, // to this precision
    SP_FLOAT_FLOOR = 2,
    SP_FLOAT_CEILING = 3,
    SP_FLOAT_NEAREST = 4, // halves away from zero
    SP_FLOAT_TRUNCATED = 5,
    SP_FLOAT_ROOT = 6,
    SP_FLOAT_LOGARITHM = 7,
    SP_FLOAT_ABSOLUTE = 8,
    SP_FLOAT_TO_INTEGER = 9, // gives an integer
    SP_FLOAT_ADD = 10,       // from here on with two operands
    SP_FLOAT_SUBTRACT = 11,
    SP_FLOAT_MULTIPLY = 12,
    SP_FLOAT_DIVIDE = 13,
    SP_FLOAT_MIN = 14,
    SP_FLOAT_MAX = 15,
    SP_FLOAT_COMPARE = 16, // gives -1, 0, 1 or SP_UNORDERED
    SP_N_FLOAT_OPERATORS = 17
};

// A code is an operator, with this flag if the result is a float and not a double.
enum { SP_FLOAT_SINGLE = 32, SP_UNORDERED = 2 };
#define SP_NOT_FINITE ((sp_int) 1 << 63)

sp_int sp_rank_of(double number); // an infinity has one too, and can be compared
double sp_float_of(sp_int rank);

// 0 if the code or the number of operands is wrong.
sp_term sp_term_float(struct sp_terms * terms, unsigned code, sp_term a, sp_term b);
// SP_N_FLOAT_OPERATORS for a term of another kind.
enum sp_float_operator sp_float_operator_of(const struct sp_terms * terms, sp_term term);
bool sp_term_is_rank(const struct sp_terms * terms, sp_term term);

sp_int sp_float_compute(unsigned code, sp_int a, sp_int b);
struct sp_interval sp_float_bounds(unsigned code, struct sp_interval a, struct sp_interval b);
