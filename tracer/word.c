#include "tracer/word.h"

#include "term/algebra.h"
#include "tracer/path.h"
#include "tracer/stack.h"

enum { FEW_WRAPS = 4, MAX_MASK_RUNS = 8, MAX_ROUNDINGS = 256, MAX_CONCRETIZED_DEPTH = 16 };

static struct sp_terms * const terms = &sp_tracer.terms;

static sp_int power_of_two(unsigned bits) {
    return (sp_int) 1 << bits;
}

static sp_int low_bits(sp_int value, unsigned width) {
    return value & (power_of_two(width) - 1);
}

sp_term sp_word_term(sp_term shadow, uint64_t value, unsigned width) {
    if (shadow) {
        sp_int predicted = sp_value_of(shadow);
        if (predicted != SP_INFINITY && low_bits(predicted, width) == low_bits(value, width)) {
            return shadow;
        }
        sp_path_concretize_all("a value changed in a way that was not traced");
    }
    return sp_term_constant(terms, (int64_t) (value << (64 - width)) >> (64 - width));
}

sp_term sp_hook_join(sp_term a, sp_term b) {
    if (!(a | b) || sp_tracer.paused) {
        return 0;
    }
    if (a == SP_DEPENDENT || b == SP_DEPENDENT) {
        return SP_DEPENDENT;
    }
    if (!((terms->nodes[a].parameters | terms->nodes[b].parameters) & sp_tracer.symbolic)) {
        return 0;
    }
    if (!a || a == b) {
        a = b;
        b = 0;
    }
    sp_term joined = !b && sp_is_opaque(a) && !sp_float_size(a) ? a : sp_term_atom(terms, SP_TERM_OPAQUE, a, b, 0);
    return joined ? joined : SP_DEPENDENT;
}

sp_term sp_word_shadow(sp_term result, sp_term a, sp_term b) {
    if (sp_value_of(result) == SP_INFINITY) {
        return sp_hook_join(a, b);
    }
    // Formulas over concretized parameters only serve the report, so long ones are dropped.
    const struct sp_node * node = &terms->nodes[result];
    return node->parameters & sp_tracer.symbolic || (node->parameters && node->depth <= MAX_CONCRETIZED_DEPTH) ? result
                                                                                                               : 0;
}

struct sp_interval sp_word_range(unsigned width, bool is_signed) {
    sp_int lo = is_signed ? -power_of_two(width - 1) : 0;
    return (struct sp_interval) {lo, lo + power_of_two(width) - 1};
}

sp_term sp_word_fit(sp_term term, unsigned width, bool is_signed) {
    struct sp_interval word = sp_word_range(width, is_signed);
    if (!term || sp_interval_contains(word, sp_bounds_of(term))) {
        return term;
    }
    sp_int modulus = power_of_two(width);
    term = sp_term_reduce(terms, term, modulus);
    sp_term from_zero = sp_term_scale(terms, term, 1, -word.lo);
    if (sp_value_of(from_zero) == SP_INFINITY) {
        return 0;
    }
    sp_int wraps = sp_int_floor(sp_value_of(from_zero), modulus);
    struct sp_interval range = sp_bounds_of(term);
    if (wraps && range.hi / modulus - range.lo / modulus > FEW_WRAPS) {
        return sp_term_combine(terms, term, -modulus, sp_word_shift_right(from_zero, width));
    }
    term = sp_term_scale(terms, term, 1, -wraps * modulus);
    sp_path_require(sp_literal_make(terms, term, word, false));
    return term;
}

sp_term sp_word_divide(sp_term dividend, sp_term divisor) {
    sp_term quotient = sp_term_floor(terms, dividend, divisor);
    sp_term atoms[SP_MAX_ATOMS];
    size_t count = sp_term_is_constant(terms, divisor) ? sp_term_atoms(terms, quotient, atoms) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct sp_node * node = &terms->nodes[atoms[i]];
        struct sp_interval range = sp_bounds_of(atoms[i]);
        if (node->kind == SP_TERM_QUOTIENT && sp_term_is_constant(terms, node->operands[1]) && range.lo == range.hi) {
            quotient = sp_term_substitute(terms, quotient, atoms[i], sp_term_constant(terms, range.lo));
        }
    }
    return quotient;
}

sp_term sp_word_shift_right(sp_term term, unsigned bits) {
    return bits ? sp_word_divide(term, sp_term_constant(terms, power_of_two(bits))) : term;
}

static sp_term settle(sp_term condition) {
    struct sp_interval range = sp_bounds_of(condition);
    return range.lo == range.hi ? sp_term_constant(terms, range.lo) : condition;
}

sp_term sp_word_condition(sp_term term, struct sp_interval range, bool outside) {
    return settle(sp_literal_term(terms, (struct sp_literal) {range, term, outside}));
}

static bool is_boolean(sp_term term) {
    return sp_interval_contains((struct sp_interval) {0, 1}, sp_bounds_of(term));
}

static sp_term negate(sp_term condition) {
    return sp_term_scale(terms, condition, -1, 1);
}

static sp_term both(sp_term a, sp_term b) {
    if (a == negate(b)) {
        return sp_term_constant(terms, 0);
    }
    if (a == b || sp_bounds_of(a).lo == 1) {
        return b;
    }
    return sp_bounds_of(b).lo == 1 ? a : settle(sp_term_atom(terms, SP_TERM_AND, a, b, 0));
}

// Each run of ones keeps a quotient's multiple and removes the next one's.
static sp_term apply_mask(sp_term term, sp_int mask, unsigned width) {
    sp_term result = sp_term_constant(terms, 0);
    unsigned edges = 0;
    for (unsigned bit = 0; bit < width; bit++) {
        if (((mask >> bit) & 1) != edges % 2) {
            sp_int sign = edges++ % 2 ? -1 : 1;
            result = sp_term_combine(terms, result, sign * power_of_two(bit), sp_word_shift_right(term, bit));
        }
    }
    return edges <= 2 * MAX_MASK_RUNS ? result : 0;
}

static bool lies_below_bits_of(sp_term low, sp_term high) {
    struct sp_affine affine = sp_term_affine(terms, high);
    sp_int bits = affine.factor | affine.offset;
    return sp_interval_contains((struct sp_interval) {0, (bits & -bits) - 1}, sp_bounds_of(low));
}

sp_term sp_word_bitwise(enum sp_operator op, sp_term a, sp_term b, unsigned width) {
    if (sp_term_is_constant(terms, a) && !sp_term_is_constant(terms, b)) {
        return sp_word_bitwise(op, b, a, width);
    }
    if (width == 1) {
        a = sp_word_fit(a, width, false);
        b = sp_word_fit(b, width, false);
    }
    sp_term common = 0;
    if (sp_term_is_constant(terms, b)) {
        common = apply_mask(a, terms->nodes[b].constant, width);
    } else if (is_boolean(a) && is_boolean(b)) {
        if (op == SP_XOR) {
            return sp_word_condition(sp_term_combine(terms, a, -1, b), sp_interval_at(0), true);
        }
        return op == SP_AND ? both(a, b) : negate(both(negate(a), negate(b)));
    } else if (a && b && (lies_below_bits_of(a, b) || lies_below_bits_of(b, a))) {
        common = sp_term_constant(terms, 0);
    }
    return op == SP_AND ? common
                        : sp_term_combine(terms, sp_term_combine(terms, a, 1, b), op == SP_OR ? -1 : -2, common);
}

static struct rounding {
    sp_term quotient;
    struct sp_stack stack;
} roundings[MAX_ROUNDINGS];
static size_t n_roundings;

static sp_term newest_quotient(sp_term term) {
    sp_term atoms[SP_MAX_ATOMS];
    size_t count = sp_term_atoms(terms, term, atoms);
    for (size_t i = 0; i < count; i++) {
        if (terms->nodes[atoms[i]].kind == SP_TERM_QUOTIENT) {
            return atoms[i];
        }
    }
    return 0;
}

bool sp_word_find_rounding(sp_term term, struct sp_stack * stack) {
    sp_term quotient = newest_quotient(term);
    for (size_t i = 0; i < n_roundings; i++) {
        if (roundings[i].quotient == quotient) {
            *stack = roundings[i].stack;
            return true;
        }
    }
    return false;
}

void sp_word_note_rounding(sp_term term) {
    struct sp_stack earlier;
    sp_term quotient = newest_quotient(term);
    if (quotient && n_roundings < MAX_ROUNDINGS && !sp_word_find_rounding(quotient, &earlier)) {
        roundings[n_roundings++] = (struct rounding) {quotient, sp_stack_here()};
    }
}
