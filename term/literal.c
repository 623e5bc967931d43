#include "term/literal.h"

#include "term/algebra.h"

static struct sp_literal oriented(sp_term term, struct sp_interval range, bool outside) {
    if (outside && sp_int_is_finite(range.lo) != sp_int_is_finite(range.hi)) {
        range = sp_int_is_finite(range.lo) ? (struct sp_interval) {-SP_INFINITY, range.lo - 1}
                                           : (struct sp_interval) {range.hi + 1, SP_INFINITY};
        outside = false;
    }
    return (struct sp_literal) {range, term, outside};
}

static struct sp_literal settled(struct sp_terms * terms, bool truth) {
    return (struct sp_literal) {sp_interval_at(1), sp_term_constant(terms, truth), false};
}

// Ends this small cannot overflow when a quotient's range is turned into its dividend's.
static bool is_modest(struct sp_interval range, sp_int divisor) {
    const sp_int limit = (sp_int) 1 << 62;
    return divisor > 0 && divisor < limit && (!sp_int_is_finite(range.lo) || sp_int_abs(range.lo) < limit) &&
           (!sp_int_is_finite(range.hi) || sp_int_abs(range.hi) < limit);
}

struct sp_literal sp_literal_make(struct sp_terms * terms, sp_term term, struct sp_interval range, bool outside) {
    if (!term) {
        return (struct sp_literal) {0};
    }
    struct sp_affine affine = sp_term_affine(terms, term);
    if (!affine.primitive) {
        return settled(terms, sp_interval_has(range, affine.offset) != outside);
    }
    range = sp_interval_unscale(range, affine.factor, affine.offset);
    if (sp_interval_is_empty(range) || sp_interval_contains(range, SP_EVERYTHING)) {
        return settled(terms, sp_interval_is_empty(range) == outside);
    }

    const struct sp_node * node = &terms->nodes[affine.primitive];
    if (node->kind == SP_TERM_WITHIN || node->kind == SP_TERM_AND) {
        bool if_true = sp_interval_has(range, 1) != outside;
        if (if_true == (sp_interval_has(range, 0) != outside)) {
            return settled(terms, if_true);
        }
        return node->kind == SP_TERM_AND ? (struct sp_literal) {sp_interval_at(if_true), affine.primitive, false}
                                         : sp_literal_make(terms, node->operands[0], node->range, !if_true);
    }
    if (node->kind == SP_TERM_QUOTIENT && sp_term_is_constant(terms, node->operands[1])) {
        sp_int divisor = terms->nodes[node->operands[1]].constant;
        if (is_modest(range, divisor)) {
            range = sp_interval_add(sp_interval_scale(range, divisor, 0), (struct sp_interval) {0, divisor - 1});
            return sp_literal_make(terms, node->operands[0], range, outside);
        }
    }
    return oriented(affine.primitive, range, outside);
}

struct sp_literal sp_literal_of_condition(struct sp_terms * terms, sp_term condition, bool truth) {
    return sp_literal_make(terms, condition, sp_interval_at(0), truth);
}

struct sp_literal sp_literal_negate(struct sp_literal literal) {
    return oriented(literal.term, literal.range, !literal.outside);
}

sp_term sp_literal_term(struct sp_terms * terms, struct sp_literal literal) {
    literal = sp_literal_make(terms, literal.term, literal.range, literal.outside);
    const struct sp_node * node = &terms->nodes[literal.term];
    if (!literal.term || sp_term_is_constant(terms, literal.term)) {
        return literal.term;
    }
    sp_term atom = literal.term;
    bool negated = literal.range.lo == 0;
    if (node->kind != SP_TERM_AND) {
        negated = literal.outside || !sp_int_is_finite(literal.range.lo);
        atom = sp_term_within(terms, literal.term, negated ? sp_literal_negate(literal).range : literal.range);
    }
    return negated ? sp_term_scale(terms, atom, -1, 1) : atom;
}
