#include "analyzer/solve/rewrite.h"

#include "base/map.h"

struct rewriting {
    struct sp_terms * terms;
    struct sp_evaluator * evaluator; // NULL to keep every operand
    struct sp_map done;
};

static sp_term rewrite(struct rewriting * rewriting, sp_term term);

// Of two that are equal, the one that varies says more, and then the simpler.
static sp_term pick_extreme(struct rewriting * rewriting, const struct sp_node * node) {
    sp_term a = rewrite(rewriting, node->operands[0]), b = rewrite(rewriting, node->operands[1]);
    sp_int x = sp_evaluate(rewriting->evaluator, a), y = sp_evaluate(rewriting->evaluator, b);
    const struct sp_node *first = &rewriting->terms->nodes[a], *second = &rewriting->terms->nodes[b];
    if (x != y) {
        return (x < y) == (node->kind == SP_TERM_MIN) ? a : b;
    }
    return !second->parameters || (first->parameters && first->depth < second->depth) ? a : b;
}

static sp_term rebuild(struct rewriting * rewriting, sp_term term) {
    struct sp_terms * terms = rewriting->terms;
    const struct sp_node * node = &terms->nodes[term];
    const sp_term * x = node->operands;
    switch ((enum sp_term_kind) node->kind) {
    case SP_TERM_SUM:
        term = sp_term_constant(terms, node->constant);
        for (size_t i = 0; i < node->n_addends; i++) {
            term = sp_term_combine(terms, term, node->addends[i].coefficient,
                                   rewrite(rewriting, node->addends[i].monomial));
        }
        return term;
    case SP_TERM_PRODUCT:
        return sp_term_multiply(terms, rewrite(rewriting, x[0]), rewrite(rewriting, x[1]));
    case SP_TERM_PARAMETER:
    case SP_TERM_OPAQUE:
        return term;
    case SP_TERM_WITHIN:
        return sp_term_within(terms, rewrite(rewriting, x[0]), node->range);
    default:
        if (rewriting->evaluator && node->kind == SP_TERM_CHOOSE) {
            return rewrite(rewriting, sp_evaluate(rewriting->evaluator, x[0]) ? x[1] : x[2]);
        }
        if (rewriting->evaluator && (node->kind == SP_TERM_MIN || node->kind == SP_TERM_MAX)) {
            return pick_extreme(rewriting, node);
        }
        return sp_term_atom(terms, node->kind, rewrite(rewriting, x[0]), rewrite(rewriting, x[1]),
                            rewrite(rewriting, x[2]));
    }
}

static sp_term rewrite(struct rewriting * rewriting, sp_term term) {
    sp_term known = term ? (sp_term) (uintptr_t) sp_map_get(&rewriting->done, term) : 0;
    if (term && !known) {
        known = rebuild(rewriting, term);
        known = known ? known : term;
        sp_map_put(&rewriting->done, term, (void *) (uintptr_t) known);
    }
    return known;
}

sp_term sp_term_nearby(struct sp_terms * terms, struct sp_evaluator * evaluator, sp_term term) {
    struct rewriting rewriting = {terms, evaluator, {0}};
    term = sp_evaluate(evaluator, term) == SP_INFINITY ? term : rewrite(&rewriting, term);
    sp_map_clear(&rewriting.done);
    return term;
}

sp_term sp_term_at_value(struct sp_terms * terms, sp_term term, sp_term parameter, sp_int value) {
    struct rewriting rewriting = {terms, NULL, {0}};
    sp_map_put(&rewriting.done, parameter, (void *) (uintptr_t) sp_term_constant(terms, value));
    term = rewrite(&rewriting, term);
    sp_map_clear(&rewriting.done);
    return term;
}
