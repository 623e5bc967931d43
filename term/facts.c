#include "term/facts.h"

#include "term/algebra.h"
#include "term/bounds.h"

enum { EFFORT = 48, PROPAGATION_DEPTH = 6 };

struct sp_fact {
    struct sp_interval known; // valid in `generation`; only ever narrows
    struct sp_affine affine;  // factor 0 until it is needed
    uint64_t generation, epoch;
};

static struct sp_interval bounds(struct sp_facts * facts, sp_term term);

void sp_facts_init(struct sp_facts * facts, struct sp_terms * terms) {
    *facts = (struct sp_facts) {.terms = terms, .facts = sp_reserve(SP_MAX_TERMS, sizeof(struct sp_fact))};
    sp_facts_reset(facts);
}

void sp_facts_reset(struct sp_facts * facts) {
    facts->generation++;
    facts->epoch++;
    facts->contradictory = false;
    facts->n_areas = 0;
}

static struct sp_fact * fact_of(struct sp_facts * facts, sp_term term) {
    struct sp_fact * fact = &facts->facts[term];
    if (fact->generation != facts->generation) {
        fact->generation = facts->generation;
        fact->known = SP_EVERYTHING;
    }
    if (!fact->affine.factor) {
        fact->affine = sp_term_affine(facts->terms, term);
    }
    return fact;
}

// Keeps the old interval on a contradiction, so that no caller meets an empty one.
static void narrow(struct sp_facts * facts, struct sp_fact * fact, struct sp_interval range) {
    range = sp_interval_meet(fact->known, range);
    if (sp_interval_is_empty(range)) {
        facts->contradictory = true;
    } else {
        fact->known = range;
    }
}

static struct sp_interval bounds_from_operands(struct sp_facts * facts, const struct sp_node * node) {
    if (node->kind == SP_TERM_SUM) {
        struct sp_interval total = sp_interval_at(node->constant);
        for (size_t i = 0; i < node->n_addends; i++) {
            struct sp_addend addend = node->addends[i];
            total = sp_interval_add(total, sp_interval_scale(bounds(facts, addend.monomial), addend.coefficient, 0));
        }
        return total;
    }
    struct sp_interval x[3] = {0};
    for (size_t i = 0; i < 3 && node->operands[i]; i++) {
        x[i] = bounds(facts, node->operands[i]);
    }
    struct sp_interval result = sp_atom_bounds(node, x);
    if (node->kind == SP_TERM_QUOTIENT && x[1].lo > 0 && x[1].lo < x[1].hi && result.lo <= 0 && result.hi >= 1) {
        struct sp_interval excess =
            bounds(facts, sp_term_combine(facts->terms, node->operands[0], -1, node->operands[1]));
        result.lo = excess.lo >= 0 ? 1 : result.lo;
        result.hi = excess.hi < 0 && result.lo <= 0 ? 0 : result.hi;
    }
    return result;
}

// A polynomial in min(a, b) equals the same polynomial in a or in b, and if it is linear, the least or the greatest.
static struct sp_interval bounds_by_cases(struct sp_facts * facts, sp_term term, sp_term atom) {
    struct sp_terms * terms = facts->terms;
    const struct sp_node * node = &terms->nodes[atom];
    struct sp_interval a = bounds(facts, sp_term_substitute(terms, term, atom, node->operands[0]));
    struct sp_interval b = bounds(facts, sp_term_substitute(terms, term, atom, node->operands[1]));
    struct sp_interval result = sp_interval_hull(a, b);
    sp_term without = sp_term_substitute(terms, term, atom, sp_term_constant(terms, 0));
    sp_term slope = sp_term_divide_exactly(terms, sp_term_combine(terms, term, -1, without), atom);
    if (sp_term_is_constant(terms, slope)) {
        if ((terms->nodes[slope].constant > 0) == (node->kind == SP_TERM_MIN)) {
            result.hi = sp_int_min(a.hi, b.hi);
        } else {
            result.lo = sp_int_max(a.lo, b.lo);
        }
    }
    return result;
}

// n * (x / n) is at most x, which the bounds of its two factors do not show. Z3 stalls on the square of one.
static void narrow_by_multiple(struct sp_facts * facts, sp_term term, sp_term quotient, struct sp_fact * fact) {
    sp_term divisor = facts->terms->nodes[quotient].operands[1];
    if (sp_term_is_constant(facts->terms, divisor)) {
        return;
    }
    sp_term multiple = sp_term_multiply(facts->terms, quotient, divisor);
    sp_term cofactor = multiple && multiple != term ? sp_term_divide_exactly(facts->terms, term, multiple) : 0;
    if (cofactor) {
        narrow(facts, fact, sp_interval_multiply(bounds(facts, multiple), bounds(facts, cofactor)));
    }
}

// Summing the addends' bounds forgets that they share parameters. Other forms of the polynomial remember it.
static void narrow_by_rewriting(struct sp_facts * facts, sp_term term, struct sp_fact * fact) {
    struct sp_terms * terms = facts->terms;
    sp_term atoms[SP_MAX_ATOMS];
    size_t count = sp_term_atoms(terms, term, atoms);
    for (size_t i = 0; i < count; i++) {
        struct sp_interval range = bounds(facts, atoms[i]);
        if (range.lo == range.hi) {
            narrow(facts, fact,
                   bounds(facts, sp_term_substitute(terms, term, atoms[i], sp_term_constant(terms, range.lo))));
            break;
        }
    }
    struct sp_remainder remainder;
    if (sp_term_find_remainder(terms, term, &remainder)) {
        struct sp_interval divisor = bounds(facts, terms->nodes[remainder.quotient].operands[1]);
        if (divisor.lo > 0 && sp_int_is_finite(divisor.hi)) {
            struct sp_interval part = sp_interval_scale((struct sp_interval) {0, divisor.hi - 1}, remainder.factor, 0);
            narrow(facts, fact, sp_interval_add(part, bounds(facts, remainder.rest)));
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (terms->nodes[atoms[i]].kind == SP_TERM_QUOTIENT) {
            narrow_by_multiple(facts, term, atoms[i], fact);
        }
    }
    if (terms->nodes[term].kind != SP_TERM_SUM) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sp_term cofactor = sp_term_divide_exactly(terms, term, atoms[i]);
        if (cofactor) {
            narrow(facts, fact, sp_interval_multiply(bounds(facts, atoms[i]), bounds(facts, cofactor)));
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (terms->nodes[atoms[i]].kind == SP_TERM_MIN || terms->nodes[atoms[i]].kind == SP_TERM_MAX) {
            narrow(facts, fact, bounds_by_cases(facts, term, atoms[i]));
            return;
        }
    }
}

// Either side of a resized picture may be long, but not both.
static void narrow_by_areas(struct sp_facts * facts, sp_term term, struct sp_fact * fact) {
    for (size_t i = 0; i < facts->n_areas; i++) {
        sp_term cofactor = term == facts->areas[i] ? 0 : sp_term_divide_exactly(facts->terms, term, facts->areas[i]);
        if (cofactor) {
            narrow(facts, fact, sp_interval_multiply(bounds(facts, facts->areas[i]), bounds(facts, cofactor)));
        }
    }
}

static struct sp_interval bounds(struct sp_facts * facts, sp_term term) {
    if (!term) {
        return SP_EVERYTHING;
    }
    const struct sp_node * node = &facts->terms->nodes[term];
    if (sp_term_is_constant(facts->terms, term)) {
        return sp_interval_at(node->constant);
    }
    struct sp_fact * fact = fact_of(facts, term);
    if (fact->epoch == facts->epoch || fact->known.lo == fact->known.hi) {
        return fact->known;
    }
    fact->epoch = facts->epoch;
    if (fact->affine.primitive != term) {
        narrow(facts, fact,
               sp_interval_scale(bounds(facts, fact->affine.primitive), fact->affine.factor, fact->affine.offset));
        return fact->known;
    }
    narrow(facts, fact, bounds_from_operands(facts, node));
    if (node->kind == SP_TERM_PRODUCT) {
        narrow_by_areas(facts, term, fact);
    }
    if ((node->kind == SP_TERM_SUM || node->kind == SP_TERM_PRODUCT) && fact->known.lo < fact->known.hi &&
        facts->effort) {
        facts->effort--;
        narrow_by_rewriting(facts, term, fact);
    }
    return fact->known;
}

struct sp_interval sp_facts_bounds(struct sp_facts * facts, sp_term term) {
    facts->effort = EFFORT;
    return bounds(facts, term);
}

static void confine(struct sp_facts * facts, sp_term term, struct sp_interval range, unsigned depth);

static void confine_addends(struct sp_facts * facts, const struct sp_node * node, struct sp_interval range,
                            unsigned depth) {
    for (size_t i = 0; i < node->n_addends; i++) {
        struct sp_interval left = sp_interval_add(range, sp_interval_at(-node->constant));
        for (size_t j = 0; j < node->n_addends; j++) {
            if (j != i) {
                struct sp_addend other = node->addends[j];
                left = sp_interval_add(left, sp_interval_scale(bounds(facts, other.monomial), -other.coefficient, 0));
            }
        }
        confine(facts, node->addends[i].monomial, sp_interval_unscale(left, node->addends[i].coefficient, 0), depth);
    }
}

// What `range`, the bounds of a node with two operands, says of the first, given the bounds of the other.
static struct sp_interval operand_range(enum sp_term_kind kind, struct sp_interval range, struct sp_interval other) {
    switch (kind) {
    case SP_TERM_PRODUCT:
        if (other.lo >= 0 && other.hi > 0 && range.lo > 0) {
            return (struct sp_interval) {sp_int_ceil(range.lo, other.hi),
                                         sp_int_floor(range.hi, sp_int_max(other.lo, 1))};
        }
        return SP_EVERYTHING;
    case SP_TERM_MIN:
        return (struct sp_interval) {range.lo, other.lo > range.hi ? range.hi : SP_INFINITY};
    case SP_TERM_MAX:
        return (struct sp_interval) {other.hi < range.lo ? range.lo : -SP_INFINITY, range.hi};
    default:
        return SP_EVERYTHING;
    }
}

static void note_area(struct sp_facts * facts, sp_term term) {
    bool is_new = facts->n_areas < SP_MAX_AREAS;
    for (size_t i = 0; i < facts->n_areas; i++) {
        is_new &= facts->areas[i] != term;
    }
    if (is_new) {
        facts->areas[facts->n_areas++] = term;
    }
}

static void confine(struct sp_facts * facts, sp_term term, struct sp_interval range, unsigned depth) {
    struct sp_interval before = bounds(facts, term);
    if (sp_interval_contains(range, before) || facts->contradictory) {
        return;
    }
    if (sp_interval_is_empty(sp_interval_meet(range, before))) {
        facts->contradictory = true;
        return;
    }
    struct sp_fact * fact = fact_of(facts, term);
    narrow(facts, fact, range);
    facts->epoch++;
    const struct sp_node * node = &facts->terms->nodes[term];
    if (node->kind == SP_TERM_PRODUCT && !depth && range.hi < before.hi) {
        note_area(facts, term);
    }
    if (depth++ == PROPAGATION_DEPTH) {
        return;
    }
    if (fact->affine.primitive != term) {
        confine(facts, fact->affine.primitive,
                sp_interval_unscale(fact->known, fact->affine.factor, fact->affine.offset), depth);
    } else if (node->kind == SP_TERM_SUM) {
        confine_addends(facts, node, fact->known, depth);
    } else if (node->operands[1]) {
        for (size_t i = 0; i < 2; i++) {
            struct sp_interval other = bounds(facts, node->operands[1 - i]);
            confine(facts, node->operands[i], operand_range(node->kind, fact->known, other), depth);
        }
    }
}

struct sp_literal sp_facts_sharpen(struct sp_facts * facts, struct sp_literal literal) {
    if (literal.outside) {
        struct sp_interval range = sp_facts_bounds(facts, literal.term);
        if (range.lo >= literal.range.lo) {
            return (struct sp_literal) {{literal.range.hi + 1, SP_INFINITY}, literal.term, false};
        }
        if (range.hi <= literal.range.hi) {
            return (struct sp_literal) {{-SP_INFINITY, literal.range.lo - 1}, literal.term, false};
        }
    }
    return literal;
}

void sp_facts_learn(struct sp_facts * facts, struct sp_literal literal) {
    literal = sp_facts_sharpen(facts, literal);
    facts->effort = EFFORT;
    const struct sp_node * node = &facts->terms->nodes[literal.term];
    sp_term term = literal.outside ? sp_literal_term(facts->terms, literal) : literal.term;
    if (!term) {
        return;
    }
    confine(facts, term, literal.outside ? sp_interval_at(1) : literal.range, 0);
    if (node->kind == SP_TERM_AND && !literal.outside && literal.range.lo == 1) {
        sp_facts_learn(facts, sp_literal_of_condition(facts->terms, node->operands[0], true));
        sp_facts_learn(facts, sp_literal_of_condition(facts->terms, node->operands[1], true));
    }
}

bool sp_facts_imply(struct sp_facts * facts, struct sp_literal literal) {
    if (literal.outside) {
        return sp_facts_bounds(facts, sp_literal_term(facts->terms, literal)).lo == 1;
    }
    return literal.term && sp_interval_contains(literal.range, sp_facts_bounds(facts, literal.term));
}
