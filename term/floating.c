#include "term/floating.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define LARGEST_RANK ((sp_int) 0x7FEFFFFFFFFFFFFF)
#define LARGEST_INTEGER 0x1p100 // no machine word holds it

sp_int sp_rank_of(double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? SP_NOT_FINITE : bits < 0 ? -(bits & INT64_MAX) : bits;
}

double sp_float_of(sp_int rank) {
    uint64_t bits = (uint64_t) sp_int_abs(rank);
    double number;
    memcpy(&number, &bits, sizeof number);
    return sp_int_abs(rank) > LARGEST_RANK + 1 ? NAN : rank < 0 ? -number : number;
}

static enum sp_float_operator operator_of(unsigned code) {
    return (enum sp_float_operator)(code & ~(unsigned) SP_FLOAT_SINGLE);
}

sp_term sp_term_float(struct sp_terms * terms, unsigned code, sp_term a, sp_term b) {
    bool is_valid = operator_of(code) < SP_N_FLOAT_OPERATORS && (operator_of(code) >= SP_FLOAT_ADD) == (b != 0);
    return is_valid ? sp_term_atom(terms, SP_TERM_FLOAT, sp_term_constant(terms, code), a, b) : 0;
}

enum sp_float_operator sp_float_operator_of(const struct sp_terms * terms, sp_term term) {
    const struct sp_node * node = &terms->nodes[term];
    return node->kind == SP_TERM_FLOAT ? operator_of((unsigned) terms->nodes[node->operands[0]].constant)
                                       : SP_N_FLOAT_OPERATORS;
}

bool sp_term_is_rank(const struct sp_terms * terms, sp_term term) {
    enum sp_float_operator op = sp_float_operator_of(terms, term);
    return op < SP_FLOAT_COMPARE && op != SP_FLOAT_TO_INTEGER;
}

// A double has so many more bits that rounding to it first changes no float's sum, product, quotient or root.
static double in_double(unsigned code, double x, double y) {
    switch (operator_of(code)) {
    case SP_FLOAT_FLOOR:
        return floor(x);
    case SP_FLOAT_CEILING:
        return ceil(x);
    case SP_FLOAT_NEAREST:
        return round(x);
    case SP_FLOAT_TRUNCATED:
        return trunc(x);
    case SP_FLOAT_ROOT:
        return x < 0 ? NAN : sqrt(x); // the library would set errno
    case SP_FLOAT_LOGARITHM:
        return x <= 0 ? NAN : code & SP_FLOAT_SINGLE ? logf((float) x) : log(x);
    case SP_FLOAT_ABSOLUTE:
        return fabs(x);
    case SP_FLOAT_ADD:
        return x + y;
    case SP_FLOAT_SUBTRACT:
        return x - y;
    case SP_FLOAT_MULTIPLY:
        return x * y;
    case SP_FLOAT_DIVIDE:
        return x / y;
    case SP_FLOAT_MIN:
        return fmin(x, y);
    case SP_FLOAT_MAX:
        return fmax(x, y);
    default:
        return x;
    }
}

static bool is_finite(sp_int rank) {
    return sp_int_abs(rank) <= LARGEST_RANK;
}

sp_int sp_float_compute(unsigned code, sp_int a, sp_int b) {
    enum sp_float_operator op = operator_of(code);
    if (op == SP_FLOAT_COMPARE) {
        return a >= SP_NOT_FINITE || b >= SP_NOT_FINITE ? SP_UNORDERED : (a > b) - (a < b);
    }
    if (op == SP_FLOAT_TO_INTEGER) {
        return (sp_int) (is_finite(a) ? fmax(-LARGEST_INTEGER, fmin(sp_float_of(a), LARGEST_INTEGER))
                                      : LARGEST_INTEGER);
    }
    double result = op == SP_FLOAT_OF_INTEGER      ? (code & SP_FLOAT_SINGLE ? (float) a : (double) a)
                    : is_finite(a) && is_finite(b) ? in_double(code, sp_float_of(a), sp_float_of(b))
                                                   : NAN;
    result = code & SP_FLOAT_SINGLE ? (float) result : result;
    return isfinite(result) ? sp_rank_of(result) : SP_NOT_FINITE;
}

static struct sp_interval any_result(enum sp_float_operator op) {
    return op == SP_FLOAT_COMPARE      ? (struct sp_interval) {-1, SP_UNORDERED}
           : op == SP_FLOAT_TO_INTEGER ? (struct sp_interval) {-(sp_int) LARGEST_INTEGER, (sp_int) LARGEST_INTEGER}
                                       : (struct sp_interval) {-LARGEST_RANK, SP_NOT_FINITE};
}

// Each operator is monotonic in each operand between the ends of these intervals, and so is rounding.
struct sp_interval sp_float_bounds(unsigned code, struct sp_interval a, struct sp_interval b) {
    enum { LOGARITHM_ERROR = 4 }; // in units of the last place
    enum sp_float_operator op = operator_of(code);
    if (a.lo == a.hi && b.lo == b.hi) {
        return sp_interval_at(sp_float_compute(code, a.lo, b.lo));
    }
    if (op == SP_FLOAT_DIVIDE && sp_interval_has(b, 0)) {
        return any_result(op);
    }
    struct sp_interval result = sp_interval_at(sp_float_compute(code, a.lo, b.lo));
    result = sp_interval_hull(result, sp_interval_at(sp_float_compute(code, a.hi, b.hi)));
    if (op >= SP_FLOAT_ADD && a.lo < a.hi && b.lo < b.hi) {
        result = sp_interval_hull(result, sp_interval_at(sp_float_compute(code, a.lo, b.hi)));
        result = sp_interval_hull(result, sp_interval_at(sp_float_compute(code, a.hi, b.lo)));
    }
    if (result.hi == any_result(op).hi) {
        return any_result(op);
    }
    if (op == SP_FLOAT_ABSOLUTE && sp_interval_has(a, 0)) {
        result.lo = 0;
    }
    sp_int slack = op != SP_FLOAT_LOGARITHM
                       ? 0
                       : (sp_int) LOGARITHM_ERROR << (code & SP_FLOAT_SINGLE ? DBL_MANT_DIG - FLT_MANT_DIG : 0);
    return (struct sp_interval) {result.lo - slack, result.hi + slack};
}
