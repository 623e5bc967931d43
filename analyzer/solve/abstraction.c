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
    struct sp_box * box;
    struct sp_point fixed; // the parameters that have one value
    struct variable variables[MAX_VARIABLES];
    size_t count;
};

static bool is_extremum(const struct sp_node * node) {
    return node->kind == SP_TERM_MIN || node->kind == SP_TERM_MAX;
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
        struct sp_interval range = sp_box_bounds(abstraction->box, term).range;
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

static bool decides(struct abstraction * abstraction, struct sp_literal literal, bool adds_variables) {
    struct sp_map seen = {0};
    bool decided = abstraction->nodes[literal.term].parameters & ~abstraction->fixed.given &&
                   is_decided(abstraction, literal.term, adds_variables, &seen);
    sp_map_clear(&seen);
    return decided;
}

static bool has_few_points(const struct abstraction * abstraction) {
    sp_int n_points = 1;
    for (size_t i = 0; i < abstraction->count && n_points <= MAX_POINTS; i++) {
        struct sp_interval range = abstraction->variables[i].range;
        if (range.lo < INT64_MIN || range.hi > INT64_MAX) {
            return false;
        }
        n_points *= range.hi - range.lo + 1;
    }
    return n_points <= MAX_POINTS;
}

// Of each literal in turn, unless they would make too many points. False if none is a min or a max.
static bool choose_variables(struct abstraction * abstraction, const struct sp_literals * literals) {
    for (size_t i = 0; i < literals->count; i++) {
        size_t before = abstraction->count;
        if (abstraction->nodes[literals->items[i].term].kind != SP_TERM_PARAMETER &&
            !(decides(abstraction, literals->items[i], true) && has_few_points(abstraction))) {
            abstraction->count = before;
        }
    }
    bool has_extremum = false;
    for (size_t i = 0; i < abstraction->count; i++) {
        has_extremum |= is_extremum(&abstraction->nodes[abstraction->variables[i].term]);
    }
    return has_extremum;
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

struct sp_literals sp_abstraction_refute(struct sp_evaluator * evaluator, struct sp_box * box,
                                         const struct sp_literals * chosen, const struct sp_literals * all) {
    struct abstraction abstraction = {.nodes = evaluator->terms->nodes, .box = box};
    for (size_t i = 0; i < all->count; i++) {
        SP_EACH_BIT(index, abstraction.nodes[all->items[i].term].parameters) {
            abstraction.fixed.given |= (uint64_t) (box->sides[index].lo == box->sides[index].hi) << index;
            abstraction.fixed.values[index] = (int64_t) box->sides[index].lo;
        }
    }
    struct sp_literals literals = {0};
    sp_box_move(box);
    if (!choose_variables(&abstraction, chosen)) {
        return literals;
    }
    for (size_t i = all->count; i-- > 0;) {
        if (decides(&abstraction, all->items[i], false)) {
            SP_PUSH(&literals, all->items[i]);
        }
    }
    const struct sp_point * before = evaluator->point;
    literals.count = try_all(&abstraction, evaluator, &literals);
    sp_evaluator_move(evaluator, before);
    return literals;
}
