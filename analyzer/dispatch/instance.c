#include "analyzer/dispatch/instance.h"

#include <stdlib.h>

#include "term/algebra.h"

struct substitution {
    const struct sp_terms * from;
    struct sp_terms * to;
    const struct sp_kind * kind;
    struct sp_map done;
};

static sp_term substitute(struct substitution * substitution, sp_term term);

static sp_term substitute_parts(struct substitution * substitution, const struct sp_node * node) {
    struct sp_terms * to = substitution->to;
    if (node->kind == SP_TERM_PARAMETER) {
        return node->constant < (sp_int) substitution->kind->n_variables ? substitution->kind->variables[node->constant]
                                                                         : 0;
    }
    if (node->kind == SP_TERM_SUM) {
        sp_term sum = sp_term_constant(to, node->constant);
        for (size_t i = 0; i < node->n_addends; i++) {
            sum = sp_term_combine(to, sum, node->addends[i].coefficient,
                                  substitute(substitution, node->addends[i].monomial));
        }
        return sum;
    }
    sp_term parts[SP_COUNT(node->operands)];
    for (size_t i = 0; i < SP_COUNT(parts); i++) {
        parts[i] = substitute(substitution, node->operands[i]);
        if (node->operands[i] && !parts[i]) {
            return 0;
        }
    }
    return node->kind == SP_TERM_PRODUCT  ? sp_term_multiply(to, parts[0], parts[1])
           : node->kind == SP_TERM_WITHIN ? sp_term_within(to, parts[0], node->range)
                                          : sp_term_atom(to, node->kind, parts[0], parts[1], parts[2]);
}

// 0 past a limit on terms.
static sp_term substitute(struct substitution * substitution, sp_term term) {
    uintptr_t result = term ? (uintptr_t) sp_map_get(&substitution->done, term) : 0;
    if (term && !result) {
        result = substitute_parts(substitution, &substitution->from->nodes[term]);
        sp_map_put(&substitution->done, term, (void *) result);
    }
    return (sp_term) result;
}

static void add_test(struct sp_instance * instance, const struct sp_outcome_case * outcome,
                     const struct sp_literals * general, struct substitution * substitution, struct sp_facts * facts) {
    struct sp_instance_test test = {.outcome = outcome};
    sp_term all = 0;
    for (const struct sp_literal * next = general->items; next < general->items + general->count; next++) {
        struct sp_literal literal =
            sp_literal_make(facts->terms, substitute(substitution, next->term), next->range, next->outside);
        if (literal.term && sp_facts_imply(facts, literal)) {
            continue;
        }
        sp_term own = literal.term ? sp_literal_term(facts->terms, literal) : 0;
        all = all && own ? sp_term_atom(facts->terms, SP_TERM_AND, all, own, 0) : own;
        instance->is_whole &= all != 0;
        if (!all || sp_facts_imply(facts, sp_literal_negate(literal))) {
            free(test.literals.items);
            return;
        }
        SP_PUSH(&test.literals, literal);
        test.denial =
            test.literals.count == 1 ? sp_literal_negate(literal) : sp_literal_of_condition(facts->terms, all, false);
    }
    SP_PUSH(&instance->tests, test);
}

struct sp_instance sp_instance_make(const struct sp_summary * summary, const struct sp_terms * from,
                                    const struct sp_kind * kind, struct sp_facts * facts) {
    struct sp_instance instance = {.summary = summary, .is_whole = summary->is_whole};
    struct substitution substitution = {from, facts->terms, kind, {0}};
    for (const struct sp_outcome_case * outcome = summary->cases.items;
         outcome < summary->cases.items + summary->cases.count; outcome++) {
        for (size_t i = 0; i < outcome->alternatives.count; i++) {
            add_test(&instance, outcome, &outcome->alternatives.items[i], &substitution, facts);
        }
    }
    sp_map_clear(&substitution.done);
    return instance;
}
