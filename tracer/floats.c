// Hooks for floating point. Where no rounding can change an integer result, that gets an integer's formula.
#include "term/algebra.h"
#include "tracer/path.h"
#include "tracer/word.h"

#include <float.h>
#include <math.h>
#include <string.h>

static struct sp_terms * const terms = &sp_tracer.terms;

// A float that lies so near dividend / divisor that both round alike, and that equals it if that is a whole or a half.
struct ratio {
    sp_term dividend, divisor; // 0 if it is none
};

static double number_of(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// 0 if the float has no formula.
static sp_term rank_term(sp_term shadow, uint64_t bits) {
    sp_int rank = sp_rank_of(number_of(bits));
    if (!shadow || sp_path_is_settled(shadow)) {
        return rank == SP_NOT_FINITE ? 0 : sp_term_constant(terms, rank);
    }
    sp_term term = sp_float_size(shadow) ? terms->nodes[shadow].operands[0] : 0;
    return term && rank != SP_NOT_FINITE && sp_value_of(term) == rank ? term : 0;
}

static sp_int magnitude(sp_term term) {
    struct sp_interval range = sp_bounds_of(term);
    return sp_int_max(range.hi, -range.lo);
}

// Up to here every integer is a float of this code.
static sp_int exact_limit(unsigned code) {
    return (sp_int) 1 << (code & SP_FLOAT_SINGLE ? FLT_MANT_DIG : DBL_MANT_DIG);
}

static unsigned code_of(sp_term rank) {
    return (unsigned) terms->nodes[terms->nodes[rank].operands[0]].constant;
}

// The integer that a float equals in the whole region, or 0.
static sp_term integer_in(sp_term rank) {
    const struct sp_node * node = &terms->nodes[rank];
    if (sp_term_is_constant(terms, rank)) {
        double number = sp_float_of(node->constant);
        return fabs(number) <= (double) exact_limit(0) && number == floor(number)
                   ? sp_term_constant(terms, (sp_int) number)
                   : 0;
    }
    bool is_exact = sp_float_operator_of(terms, rank) == SP_FLOAT_OF_INTEGER &&
                    magnitude(node->operands[1]) <= exact_limit(code_of(rank));
    return is_exact ? node->operands[1] : 0;
}

// Of x * c, where c has few bits behind the point.
static struct ratio ratio_of_product(sp_term integer, sp_term constant) {
    const int divisor = 256;
    double factor = sp_term_is_constant(terms, constant) ? sp_float_of(terms->nodes[constant].constant) * divisor : NAN;
    if (!integer || !(fabs(factor) < 0x1p32) || factor != floor(factor)) {
        return (struct ratio) {0};
    }
    sp_int common = sp_int_gcd((sp_int) factor, divisor);
    return (struct ratio) {sp_term_scale(terms, integer, (sp_int) factor / common, 0),
                           sp_term_constant(terms, divisor / common)};
}

// A ratio is at least 1 / (2 * divisor) from any other whole or half. While each dividend stays below an eighth of the
// limit, the two roundings of x / y + z move it less than that.
static struct ratio ratio_in(sp_term rank, bool may_add) {
    enum sp_float_operator op = sp_float_operator_of(terms, rank);
    sp_term a = terms->nodes[rank].operands[1], b = terms->nodes[rank].operands[2];
    struct ratio ratio = {0};
    if (op == SP_FLOAT_DIVIDE) {
        ratio = (struct ratio) {integer_in(a), integer_in(b)};
    } else if (op == SP_FLOAT_MULTIPLY) {
        ratio = integer_in(a) ? ratio_of_product(integer_in(a), b) : ratio;
        ratio = ratio.divisor ? ratio : ratio_of_product(integer_in(b), a);
    } else if (may_add && (op == SP_FLOAT_ADD || op == SP_FLOAT_SUBTRACT) && integer_in(b)) {
        ratio = ratio_in(a, false);
        ratio.dividend = sp_term_combine(terms, ratio.dividend, op == SP_FLOAT_ADD ? 1 : -1,
                                         sp_term_multiply(terms, integer_in(b), ratio.divisor));
    }
    bool is_near = ratio.dividend && ratio.divisor && sp_bounds_of(ratio.divisor).lo > 0 &&
                   magnitude(ratio.dividend) < exact_limit(code_of(rank)) / 8;
    return is_near ? ratio : (struct ratio) {0};
}

// 0 if only floating point can tell.
static sp_term round_exactly(enum sp_float_operator op, sp_term rank) {
    struct ratio ratio = ratio_in(rank, true);
    sp_term n = ratio.dividend, d = ratio.divisor;
    if (!n || (op != SP_FLOAT_FLOOR && op != SP_FLOAT_CEILING && sp_bounds_of(n).lo < 0)) {
        return integer_in(rank);
    }
    if (op == SP_FLOAT_NEAREST) {
        return sp_word_divide(sp_term_combine(terms, d, 2, n), sp_term_scale(terms, d, 2, 0));
    }
    return sp_word_divide(op == SP_FLOAT_CEILING ? sp_term_scale(terms, sp_term_combine(terms, n, 1, d), 1, -1) : n, d);
}

// The integer that the result is before it is rounded to its precision, or 0.
static sp_term integer_result(enum sp_float_operator op, sp_term a, sp_term b) {
    switch (op) {
    case SP_FLOAT_ADD:
    case SP_FLOAT_SUBTRACT:
        return sp_term_combine(terms, integer_in(a), op == SP_FLOAT_ADD ? 1 : -1, integer_in(b));
    case SP_FLOAT_MULTIPLY:
        return sp_term_multiply(terms, integer_in(a), integer_in(b));
    case SP_FLOAT_MIN:
    case SP_FLOAT_MAX:
        return sp_term_atom(terms, op == SP_FLOAT_MIN ? SP_TERM_MIN : SP_TERM_MAX, integer_in(a), integer_in(b), 0);
    case SP_FLOAT_ROUNDED:
        return integer_in(a);
    case SP_FLOAT_FLOOR:
    case SP_FLOAT_CEILING:
    case SP_FLOAT_NEAREST:
    case SP_FLOAT_TRUNCATED:
        return round_exactly(op, a);
    default:
        return 0;
    }
}

static sp_term compare(unsigned outcomes, sp_term a, sp_term b) {
    struct ratio ratio =
        integer_in(a) ? (struct ratio) {integer_in(a), sp_term_constant(terms, 1)} : ratio_in(a, false);
    sp_term order = sp_term_combine(terms, ratio.dividend, -1, sp_term_multiply(terms, integer_in(b), ratio.divisor));
    if (!order) {
        order = sp_term_float(terms, SP_FLOAT_COMPARE, a, b);
        if (!order || sp_path_test(order, (struct sp_interval) {SP_UNORDERED, SP_INFINITY})) {
            return 0;
        }
        order = a == b ? sp_term_constant(terms, 0) : order;
    }
    bool is_outside = !(outcomes & SP_IF_EQUAL);
    outcomes = is_outside ? ~outcomes : outcomes;
    return sp_word_condition(
        order,
        (struct sp_interval) {outcomes & SP_IF_LESS ? -SP_INFINITY : 0, outcomes & SP_IF_GREATER ? SP_INFINITY : 0},
        is_outside);
}

// One that does not fit has no value.
static sp_term to_integer(sp_term rank, unsigned width, bool is_signed) {
    sp_term integer = round_exactly(SP_FLOAT_TRUNCATED, rank);
    integer = integer ? integer : sp_term_float(terms, SP_FLOAT_TO_INTEGER, rank, 0);
    sp_tracer.record->has_rounded_floats = true;
    return integer && sp_path_test(integer, sp_word_range(width, is_signed)) ? integer : 0;
}

static sp_term rank_of_result(unsigned code, sp_term a, sp_term b) {
    enum sp_float_operator op = (enum sp_float_operator)(code % SP_FLOAT_SINGLE);
    sp_term integer = op == SP_FLOAT_OF_INTEGER ? a : integer_result(op, a, b);
    return integer                    ? sp_term_float(terms, code - op + SP_FLOAT_OF_INTEGER, integer, 0)
           : code == SP_FLOAT_ROUNDED ? a // a float is a double too
                                      : sp_term_float(terms, code, a, op >= SP_FLOAT_ADD ? b : 0);
}

// 0 if the result has no formula.
static sp_term operate(uint32_t code, sp_term a, sp_term b, uint64_t x, uint64_t y) {
    enum sp_float_operator op = (enum sp_float_operator)(code % SP_FLOAT_SINGLE);
    unsigned width = code >> SP_WIDTH_SHIFT;
    if (op == SP_FLOAT_OF_INTEGER) {
        a = sp_is_opaque(a) ? 0 : sp_word_fit(sp_word_term(a, x, width), width, code & SP_SIGNED);
    } else {
        a = rank_term(a, x);
    }
    b = rank_term(b, y);
    if (!a || !b) {
        return 0;
    }
    if (op == SP_FLOAT_COMPARE || op == SP_FLOAT_TO_INTEGER) {
        return op == SP_FLOAT_COMPARE ? compare(width, a, b) : to_integer(a, width, code & SP_SIGNED);
    }
    sp_term rank = rank_of_result(code & SP_OPERATOR_MASK, a, b);
    return rank ? sp_term_atom(terms, SP_TERM_OPAQUE, rank, 0,
                               sp_term_constant(terms, code & SP_FLOAT_SINGLE ? sizeof(float) : sizeof(double)))
                : 0;
}

sp_term sp_hook_float(uint32_t code, sp_term a, sp_term b, uint64_t x, uint64_t y) {
    if (!(a | b) || sp_tracer.paused) {
        return 0;
    }
    uint64_t parameters = terms->nodes[a].parameters | terms->nodes[b].parameters;
    bool follows = parameters & sp_tracer.symbolic && !(parameters & sp_tracer.index) && !sp_tracer.has_only_integers;
    sp_term result = follows ? operate(code, a, b, x, y) : 0;
    return !result ? sp_hook_join(a, b) : sp_is_opaque(result) ? result : sp_word_shadow(result, a, b);
}

// The library's pow is exact where the result can be.
sp_term sp_hook_power(uint32_t code, sp_term a, sp_term b, uint64_t x, uint64_t y) {
    sp_term base = a && !b && number_of(y) == 2 && !sp_tracer.paused ? integer_in(rank_term(a, x)) : 0;
    return base && magnitude(sp_term_multiply(terms, base, base)) <= exact_limit(code) ? sp_hook_float(code, a, a, x, x)
                                                                                       : sp_hook_join(a, b);
}
