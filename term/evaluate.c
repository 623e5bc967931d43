#include "term/evaluate.h"

#include "term/floating.h"

struct sp_memo {
    sp_int value;
    uint64_t epoch;
};

void sp_evaluator_init(struct sp_evaluator * evaluator, const struct sp_terms * terms) {
    *evaluator = (struct sp_evaluator) {.terms = terms, .memos = sp_reserve(SP_MAX_TERMS, sizeof(struct sp_memo))};
}

void sp_evaluator_move(struct sp_evaluator * evaluator, const struct sp_point * point) {
    evaluator->point = point;
    evaluator->epoch++;
}

static sp_int multiply_add(sp_int a, sp_int b, sp_int c) {
    sp_int result;
    bool fits = sp_int_is_finite(b) && sp_int_is_finite(c) && !sp_multiply_overflows(a, b, &result) &&
                !sp_add_overflows(result, c, &result) && sp_int_is_finite(result);
    return fits ? result : SP_INFINITY;
}

static sp_int compute(struct sp_evaluator * evaluator, const struct sp_node * node) {
    sp_int x[3] = {0};
    for (size_t i = 0; i < 3 && node->operands[i]; i++) {
        x[i] = sp_evaluate(evaluator, node->operands[i]);
        if (x[i] == SP_INFINITY) {
            return SP_INFINITY;
        }
    }
    switch ((enum sp_term_kind) node->kind) {
    case SP_TERM_SUM: {
        sp_int total = node->constant;
        for (size_t i = 0; i < node->n_addends; i++) {
            total =
                multiply_add(node->addends[i].coefficient, sp_evaluate(evaluator, node->addends[i].monomial), total);
        }
        return total;
    }
    case SP_TERM_PRODUCT:
        return multiply_add(x[0], x[1], 0);
    case SP_TERM_PARAMETER:
        return evaluator->point->given & node->parameters ? evaluator->point->values[node->constant] : SP_INFINITY;
    case SP_TERM_QUOTIENT:
        return x[1] > 0 ? sp_int_floor(x[0], x[1]) : 0;
    case SP_TERM_MIN:
        return sp_int_min(x[0], x[1]);
    case SP_TERM_MAX:
        return sp_int_max(x[0], x[1]);
    case SP_TERM_CHOOSE:
        return x[0] ? x[1] : x[2];
    case SP_TERM_WITHIN:
        return sp_interval_has(node->range, x[0]);
    case SP_TERM_AND:
        return x[0] && x[1];
    case SP_TERM_FLOAT:
        return sp_float_compute((unsigned) x[0], x[1], x[2]);
    case SP_TERM_OPAQUE:
        break;
    }
    return SP_INFINITY;
}

sp_int sp_evaluate(struct sp_evaluator * evaluator, sp_term term) {
    struct sp_memo * memo = &evaluator->memos[term];
    if (memo->epoch != evaluator->epoch) {
        *memo = (struct sp_memo) {term ? compute(evaluator, &evaluator->terms->nodes[term]) : SP_INFINITY,
                                  evaluator->epoch};
    }
    return memo->value;
}

bool sp_evaluate_literal(struct sp_evaluator * evaluator, struct sp_literal literal) {
    sp_int value = sp_evaluate(evaluator, literal.term);
    return value != SP_INFINITY && sp_interval_has(literal.range, value) != literal.outside;
}

void sp_evaluator_assume(struct sp_evaluator * evaluator, sp_term term, sp_int value) {
    evaluator->memos[term] = (struct sp_memo) {value, evaluator->epoch};
}
