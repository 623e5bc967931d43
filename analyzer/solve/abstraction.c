#include "analyzer/solve/abstraction.h"

#include <stdlib.h>

#include "base/map.h"

enum { MAX_VARIABLES = 4, MAX_POINTS = 1 << 17 };

struct variable {
    sp_term term;
    struct sp_interval range;
    sp_int value;
};

struct abstraction {
    const struct sp_node * nodes;
    const struct sp_interval * box;
    struct sp_point fixed; // the parameters that have one value
    struct variable variables[MAX_VARIABLES];
    size_t count;
};

static bool is_extremum(const struct sp_node * node) {
    return node->kind == SP_TERM_MIN || node->kind == SP_TERM_MAX;
}

// Past a small depth there are no bounds, since shared terms would be visited again and again.
static struct sp_interval bounds_of(const struct abstraction * abstraction, sp_term term, int depth) {
    enum { MAX_DEPTH = 8 };
    const struct sp_node * node = &abstraction->nodes[term];
    if (node->kind == SP_TERM_PARAMETER) {
        return abstraction->box[node->constant];
    }
    if (depth == MAX_DEPTH) {
        return SP_EVERYTHING;
    }
    if (node->kind == SP_TERM_SUM) {
        struct sp_interval sum = sp_interval_at(node->constant);
        for (size_t i = 0; i < node->n_addends; i++) {
            sum = sp_interval_add(sum, sp_interval_scale(bounds_of(abstraction, node->addends[i].monomial, depth + 1),
                                                         node->addends[i].coefficient, 0));
        }
        return sum;
    }
    if (!is_extremum(node) && node->kind != SP_TERM_PRODUCT && node->kind != SP_TERM_QUOTIENT) {
        return SP_EVERYTHING;
    }
    struct sp_interval a = bounds_of(abstraction, node->operands[0], depth + 1),
                       b = bounds_of(abstraction, node->operands[1], depth + 1);
    switch (node->kind) {
    case SP_TERM_MIN:
        return (struct sp_interval) {sp_int_min(a.lo, b.lo), sp_int_min(a.hi, b.hi)};
    case SP_TERM_MAX:
        return (struct sp_interval) {sp_int_max(a.lo, b.lo), sp_int_max(a.hi, b.hi)};
    case SP_TERM_PRODUCT:
        return sp_interval_multiply(a, b);
    default:
        return a.lo >= 0 && b.lo > 0 ? (struct sp_interval) {0, sp_int_floor(a.hi, b.lo)} : SP_EVERYTHING;
    }
}

// Whether the variables and the fixed parameters decide the term.
static bool is_decided(struct abstraction * abstraction, sp_term term, bool adds_variables, struct sp_map * seen) {
    const struct sp_node * node = &abstraction->nodes[term];
    if (!term || !(node->parameters & ~abstraction->fixed.given) || sp_map_get(seen, term)) {
        return true;
    }
    sp_map_put(seen, term, seen);
    if (is_extremum(node) || node->kind == SP_TERM_PARAMETER) {
        for (size_t i = 0; i < abstraction->count; i++) {
            if (abstraction->variables[i].term == term) {
                return true;
            }
        }
        if (!adds_variables || abstraction->count == MAX_VARIABLES) {
            return false;
        }
        struct sp_interval range = bounds_of(abstraction, term, 0);
        abstraction->variables[abstraction->count++] = (struct variable) {term, range, range.lo};
        return true;
    }
    bool decided = true;
    for (size_t i = 0; i < SP_COUNT(node->operands) && decided; i++) {
        decided = is_decided(abstraction, node->operands[i], adds_variables, seen);
    }
    for (size_t i = 0; i < node->n_addends && decided; i++) {
        decided = is_decided(abstraction, node->addends[i].monomial, adds_variables, seen);
    }
    return decided;
}

static struct sp_literals decided_among(struct abstraction * abstraction, const struct sp_literals * literals,
                                        bool adds_variables) {
    struct sp_literals decided = {0};
    for (size_t i = literals->count; i-- > 0;) {
        const struct sp_node * node = &abstraction->nodes[literals->items[i].term];
        struct sp_map seen = {0};
        if (!(adds_variables && node->kind == SP_TERM_PARAMETER) && node->parameters & ~abstraction->fixed.given &&
            is_decided(abstraction, literals->items[i].term, adds_variables, &seen)) {
            SP_PUSH(&decided, literals->items[i]);
        }
        sp_map_clear(&seen);
    }
    return decided;
}

static bool is_worth_trying(const struct abstraction * abstraction) {
    sp_int n_points = 1;
    bool has_extremum = false;
    for (size_t i = 0; i < abstraction->count && n_points <= MAX_POINTS; i++) {
        struct sp_interval range = abstraction->variables[i].range;
        if (range.lo < INT64_MIN || range.hi > INT64_MAX) {
            return false;
        }
        n_points *= range.hi - range.lo + 1;
        has_extremum |= is_extremum(&abstraction->nodes[abstraction->variables[i].term]);
    }
    return has_extremum && n_points <= MAX_POINTS;
}

static bool advance(struct abstraction * abstraction) {
    for (struct variable * next = abstraction->variables; next < abstraction->variables + abstraction->count; next++) {
        if (next->value++ < next->range.hi) {
            return true;
        }
        next->value = next->range.lo;
    }
    return false;
}

// Moves the literals that are needed to the front, and returns their number; 0 if all may hold.
static size_t try_all(struct abstraction * abstraction, struct sp_evaluator * evaluator,
                      struct sp_literals * literals) {
    size_t n_needed = 0;
    do {
        sp_evaluator_move(evaluator, &abstraction->fixed);
        for (size_t i = 0; i < abstraction->count; i++) {
            sp_evaluator_assume(evaluator, abstraction->variables[i].term, abstraction->variables[i].value);
        }
        size_t at = 0;
        while (at < literals->count && sp_evaluate_literal(evaluator, literals->items[at])) {
            at++;
        }
        if (at == literals->count || sp_evaluate(evaluator, literals->items[at].term) == SP_INFINITY) {
            return 0;
        }
        if (at >= n_needed) {
            struct sp_literal needed = literals->items[at];
            literals->items[at] = literals->items[n_needed];
            literals->items[n_needed++] = needed;
        }
    } while (advance(abstraction));
    return n_needed;
}

struct sp_literals sp_abstraction_refute(struct sp_evaluator * evaluator, const struct sp_interval * box,
                                         const struct sp_literals * chosen, const struct sp_literals * all) {
    struct abstraction abstraction = {.nodes = evaluator->terms->nodes, .box = box};
    for (size_t i = 0; i < all->count; i++) {
        SP_EACH_BIT(index, abstraction.nodes[all->items[i].term].parameters) {
            abstraction.fixed.given |= (uint64_t) (box[index].lo == box[index].hi) << index;
            abstraction.fixed.values[index] = (int64_t) box[index].lo;
        }
    }
    free(decided_among(&abstraction, chosen, true).items);
    if (!is_worth_trying(&abstraction)) {
        return (struct sp_literals) {0};
    }
    const struct sp_point * before = evaluator->point;
    struct sp_literals literals = decided_among(&abstraction, all, false);
    literals.count = try_all(&abstraction, evaluator, &literals);
    sp_evaluator_move(evaluator, before);
    return literals;
}
