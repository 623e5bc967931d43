#include "term/algebra.h"

#include <string.h>

static sp_int common_divisor(const struct sp_sum * sum, sp_int divisor) {
    for (size_t i = 0; i < sum->count; i++) {
        divisor = sp_int_gcd(sum->addends[i].coefficient, divisor);
    }
    return divisor;
}

static void divide_coefficients(struct sp_sum * sum, sp_int divisor) {
    for (size_t i = 0; i < sum->count; i++) {
        sum->addends[i].coefficient /= divisor;
    }
}

struct sp_affine sp_term_affine(struct sp_terms * terms, sp_term term) {
    if (terms->nodes[term].kind != SP_TERM_SUM) {
        return (struct sp_affine) {1, 0, term};
    }
    struct sp_sum sum;
    sp_term_expand(terms, term, &sum);
    struct sp_affine affine = {common_divisor(&sum, 0), sum.constant, 0};
    if (!sum.count) {
        return affine;
    }
    affine.factor *= sum.addends[0].coefficient < 0 ? -1 : 1;
    divide_coefficients(&sum, affine.factor);
    sum.constant = 0;
    affine.primitive = sp_term_from_sum(terms, &sum);
    return affine.primitive ? affine : (struct sp_affine) {1, 0, term};
}

size_t sp_term_atoms(const struct sp_terms * terms, sp_term term, sp_term atoms[SP_MAX_ATOMS]) {
    struct sp_sum sum;
    sp_term_expand(terms, term, &sum);
    size_t count = 0;
    for (size_t i = 0; i < sum.count; i++) {
        sp_term factors[SP_MAX_DEGREE];
        size_t degree = sp_monomial_factors(terms, sum.addends[i].monomial, factors);
        for (size_t j = 0; j < degree; j++) {
            size_t at = 0;
            while (at < count && atoms[at] > factors[j]) {
                at++;
            }
            if (at == count || atoms[at] != factors[j]) {
                memmove(atoms + at + 1, atoms + at, (count++ - at) * sizeof *atoms);
                atoms[at] = factors[j];
            }
        }
    }
    return count;
}

sp_term sp_term_substitute(struct sp_terms * terms, sp_term term, sp_term atom, sp_term replacement) {
    struct sp_sum sum;
    sp_term_expand(terms, term, &sum);
    sp_term result = term ? sp_term_constant(terms, sum.constant) : 0;
    for (size_t i = 0; i < sum.count; i++) {
        sp_term factors[SP_MAX_DEGREE];
        size_t degree = sp_monomial_factors(terms, sum.addends[i].monomial, factors);
        sp_term product = 0;
        for (size_t j = 0; j < degree; j++) {
            sp_term factor = factors[j] == atom ? replacement : factors[j];
            product = j ? sp_term_multiply(terms, product, factor) : factor;
        }
        result = sp_term_combine(terms, result, sum.addends[i].coefficient, product);
    }
    return result;
}

// Returns 0 unless each atom of `divisor` is among those of `monomial`.
static sp_term divide_monomials(struct sp_terms * terms, sp_term monomial, sp_term divisor) {
    sp_term factors[SP_MAX_DEGREE], removed[SP_MAX_DEGREE];
    size_t degree = sp_monomial_factors(terms, monomial, factors);
    size_t n_removed = sp_monomial_factors(terms, divisor, removed);
    size_t kept = 0, matched = 0;
    for (size_t i = 0; i < degree; i++) {
        if (matched < n_removed && factors[i] == removed[matched]) {
            matched++;
        } else {
            factors[kept++] = factors[i];
        }
    }
    if (matched < n_removed) {
        return 0;
    }
    return kept ? sp_monomial_from_factors(terms, factors, kept) : sp_term_constant(terms, 1);
}

// Compares atoms newest first: an order that multiplication keeps, as long division needs.
static bool comes_after(const struct sp_terms * terms, sp_term a, sp_term b) {
    sp_term x[SP_MAX_DEGREE], y[SP_MAX_DEGREE];
    size_t i = sp_monomial_factors(terms, a, x), j = sp_monomial_factors(terms, b, y);
    while (i && j && x[i - 1] == y[j - 1]) {
        i--;
        j--;
    }
    return i && (!j || x[i - 1] > y[j - 1]);
}

static struct sp_addend leading_addend(const struct sp_terms * terms, sp_term term) {
    struct sp_sum sum;
    sp_term_expand(terms, term, &sum);
    struct sp_addend leading = {sum.constant, 0};
    for (size_t i = 0; i < sum.count; i++) {
        if (comes_after(terms, sum.addends[i].monomial, leading.monomial)) {
            leading = sum.addends[i];
        }
    }
    return leading;
}

sp_term sp_term_divide_roughly(struct sp_terms * terms, sp_term dividend, sp_term divisor) {
    struct sp_addend below = leading_addend(terms, divisor);
    sp_term quotient = sp_term_constant(terms, 0), unseen = dividend;
    for (size_t step = 0; step <= SP_MAX_ADDENDS && unseen && below.coefficient; step++) {
        struct sp_addend above = leading_addend(terms, unseen);
        if (!above.coefficient) {
            break;
        }
        sp_term monomial = divide_monomials(terms, above.monomial, below.monomial);
        sp_int coefficient = monomial ? above.coefficient / below.coefficient : 0;
        if (coefficient) {
            quotient = sp_term_combine(terms, quotient, coefficient, monomial);
            unseen = sp_term_combine(terms, unseen, -coefficient, sp_term_multiply(terms, monomial, divisor));
        } else {
            unseen = sp_term_combine(terms, unseen, -above.coefficient,
                                     above.monomial ? above.monomial : sp_term_constant(terms, 1));
        }
    }
    return quotient;
}

sp_term sp_term_divide_exactly(struct sp_terms * terms, sp_term dividend, sp_term divisor) {
    struct sp_addend below = leading_addend(terms, divisor);
    sp_term quotient = sp_term_constant(terms, 0);
    for (size_t step = 0; step <= SP_MAX_ADDENDS && dividend && below.coefficient; step++) {
        struct sp_addend above = leading_addend(terms, dividend);
        if (!above.coefficient) {
            return quotient;
        }
        sp_term monomial = divide_monomials(terms, above.monomial, below.monomial);
        if (!monomial || above.coefficient % below.coefficient) {
            break;
        }
        sp_int coefficient = above.coefficient / below.coefficient;
        quotient = sp_term_combine(terms, quotient, coefficient, monomial);
        dividend = sp_term_combine(terms, dividend, -coefficient, sp_term_multiply(terms, monomial, divisor));
    }
    return 0;
}

bool sp_term_find_remainder(struct sp_terms * terms, sp_term term, struct sp_remainder * remainder) {
    sp_term atoms[SP_MAX_ATOMS];
    size_t count = sp_term_atoms(terms, term, atoms);
    for (size_t i = 0; i < count; i++) {
        const struct sp_node * node = &terms->nodes[atoms[i]];
        if (node->kind != SP_TERM_QUOTIENT) {
            continue;
        }
        sp_term without = sp_term_substitute(terms, term, atoms[i], sp_term_constant(terms, 0));
        sp_term multiple = sp_term_multiply(terms, atoms[i], node->operands[1]);
        sp_term ratio = sp_term_divide_exactly(terms, sp_term_combine(terms, term, -1, without), multiple);
        if (sp_term_is_constant(terms, ratio)) {
            sp_int factor = terms->nodes[ratio].constant;
            *remainder =
                (struct sp_remainder) {-factor, atoms[i], sp_term_combine(terms, without, factor, node->operands[0])};
            return remainder->rest != 0;
        }
    }
    return false;
}

// `part` has no coefficient that the divisor divides.
static sp_term floor_of_part(struct sp_terms * terms, struct sp_sum * part, sp_int divisor) {
    sp_int common = common_divisor(part, divisor);
    divide_coefficients(part, common);
    part->constant = sp_int_floor(part->constant, common);
    divisor /= common;

    sp_term dividend = sp_term_from_sum(terms, part);
    const struct sp_node * inner = &terms->nodes[part->addends[0].monomial];
    if (part->count == 1 && part->addends[0].coefficient == 1 && inner->kind == SP_TERM_QUOTIENT &&
        sp_term_is_constant(terms, inner->operands[1]) && terms->nodes[inner->operands[1]].constant > 0) {
        // (x / a + c) / b is (x + a * c) / (a * b).
        return sp_term_floor(terms, sp_term_combine(terms, inner->operands[0], part->constant, inner->operands[1]),
                             sp_term_scale(terms, inner->operands[1], divisor, 0));
    }
    return sp_term_atom(terms, SP_TERM_QUOTIENT, dividend, sp_term_constant(terms, divisor), 0);
}

static sp_term floor_by_constant(struct sp_terms * terms, sp_term dividend, sp_int divisor) {
    struct sp_sum sum;
    sp_term_expand(terms, dividend, &sum);
    // Truncation keeps a small negative constant inside, so that (n - 1) / 4 still reads that way.
    struct sp_sum whole = {.constant = sum.constant / divisor}, part = {.constant = sum.constant % divisor};
    for (size_t i = 0; i < sum.count; i++) {
        struct sp_addend addend = sum.addends[i];
        if (addend.coefficient % divisor) {
            sp_sum_add(&part, addend.coefficient, addend.monomial);
        } else {
            sp_sum_add(&whole, addend.coefficient / divisor, addend.monomial);
        }
    }
    sp_term rest = part.count ? floor_of_part(terms, &part, divisor)
                              : sp_term_constant(terms, sp_int_floor(part.constant, divisor));
    return sp_term_combine(terms, sp_term_from_sum(terms, &whole), 1, rest);
}

sp_term sp_term_floor(struct sp_terms * terms, sp_term dividend, sp_term divisor) {
    if (dividend && sp_term_is_constant(terms, divisor) && terms->nodes[divisor].constant > 0) {
        return floor_by_constant(terms, dividend, terms->nodes[divisor].constant);
    }
    sp_term exact = sp_term_divide_exactly(terms, dividend, divisor);
    if (exact) {
        return exact;
    }
    // A convolution's (w - k) / k is w / k - 1. An added divisor stays, so that rounding up still reads that way.
    struct sp_sum sum;
    sp_term_expand(terms, dividend, &sum);
    sp_int whole = 0;
    for (size_t i = 0; i < sum.count; i++) {
        whole = sum.addends[i].monomial == divisor ? sp_int_min(sum.addends[i].coefficient, 0) : whole;
    }
    return sp_term_scale(
        terms, sp_term_atom(terms, SP_TERM_QUOTIENT, sp_term_combine(terms, dividend, -whole, divisor), divisor, 0), 1,
        whole);
}

static sp_int nearest_residue(sp_int value, sp_int modulus) {
    sp_int residue = value % modulus;
    if (2 * sp_int_abs(residue) > modulus) {
        residue += residue < 0 ? modulus : -modulus;
    }
    return residue;
}

sp_term sp_term_reduce(struct sp_terms * terms, sp_term term, sp_int modulus) {
    struct sp_sum sum;
    sp_term_expand(terms, term, &sum);
    struct sp_sum reduced = {.constant = nearest_residue(sum.constant, modulus), .overflowed = sum.overflowed};
    for (size_t i = 0; i < sum.count; i++) {
        sp_sum_add(&reduced, nearest_residue(sum.addends[i].coefficient, modulus), sum.addends[i].monomial);
    }
    return sp_term_from_sum(terms, &reduced);
}
