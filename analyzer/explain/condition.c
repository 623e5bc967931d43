#include "analyzer/explain/condition.h"

#include "analyzer/result/result.h"
#include "analyzer/solve/formula.h"
#include "base/process.h"

#include <stdlib.h>

enum { MAX_ALTERNATIVES = 4, MAX_ATTEMPTS = 12, N_JUDGED = 128 };

struct obstacle {
    const struct sp_constraint * path_condition;
    const struct sp_point * point; // in it; NULL for a gap
    bool crashes;                  // of something else: a condition may overlap it, but is not widened into it
};

struct sketch {
    struct sp_space * space;
    struct sp_searcher * searcher;
    const struct sp_literals * focus;
    uint64_t telling;
    struct SP_LIST(struct obstacle) obstacles;
    bool has_guessed;
};

static bool has_time(const struct sketch * sketch) {
    return sp_seconds() < sketch->searcher->deadline;
}

static void add_focus(struct sp_literals * literals, const struct sp_literals * focus) {
    for (size_t i = 0; i < focus->count; i++) {
        SP_PUSH(literals, focus->items[i]);
    }
}

static void find_obstacles(struct sketch * sketch, const struct sp_exploration * exploration,
                           const struct sp_occurrences * occurrences, const struct sp_literals * focus) {
    struct sp_map failing = {0};
    for (size_t i = 0; i < occurrences->count; i++) {
        sp_map_put(&failing, (uintptr_t) occurrences->items[i].region, &failing);
    }
    for (size_t i = 0; i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        if (region->outcome != SP_OUTCOME_EXCLUDED && !sp_map_get(&failing, (uintptr_t) region) &&
            sp_literals_hold(&sketch->searcher->evaluator, focus, &region->point)) {
            SP_PUSH(&sketch->obstacles,
                    (struct obstacle) {region->path_condition, &region->point, region->outcome == SP_OUTCOME_CRASHED});
        }
    }
    for (size_t i = 0; i < exploration->gaps.count; i++) {
        SP_PUSH(&sketch->obstacles, (struct obstacle) {exploration->gaps.items[i].path_condition, NULL, false});
    }
    sp_map_clear(&failing);
}

// `point` comes in as a hint.
static enum sp_answer find_in_both(struct sketch * sketch, const struct sp_literals * a, const struct sp_literals * b,
                                   struct sp_point * point) {
    if (!has_time(sketch)) {
        return SP_ANSWER_STALLED;
    }
    struct sp_literals both = {sp_duplicate(a->items, a->count, sizeof *a->items), a->count, a->count};
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t bounded = sp_literals_box(sketch->space, a, box),
             unbounded = sp_literals_box(sketch->space, b, box) & ~bounded;
    SP_EACH_BIT(index, unbounded) {
        SP_PUSH(&both, (struct sp_literal) {sketch->space->parameters[index].range,
                                            sp_term_parameter(&sketch->space->terms, index), false});
    }
    for (size_t i = 0; i < b->count; i++) {
        SP_PUSH(&both, b->items[i]);
    }
    enum sp_answer answer = sp_search(sketch->searcher, &both, point);
    free(both.items);
    return answer;
}

static enum sp_answer find_in_obstacle(struct sketch * sketch, const struct obstacle * obstacle,
                                       const struct sp_literals * alternative, struct sp_point * point) {
    struct sp_literals literals = sp_path_literals(obstacle->path_condition);
    *point = obstacle->point ? *obstacle->point : (struct sp_point) {0};
    add_focus(&literals, obstacle->point ? &(struct sp_literals) {0} : sketch->focus);
    enum sp_answer answer = find_in_both(sketch, &literals, alternative, point);
    free(literals.items);
    return answer;
}

static bool is_clear(struct sketch * sketch, const struct sp_literals * alternative, bool of_crashes) {
    for (int pass = 0; pass < 2; pass++) { // the known points first, which is quick
        for (size_t i = 0; i < sketch->obstacles.count; i++) {
            struct obstacle * obstacle = &sketch->obstacles.items[i];
            struct sp_point point;
            if ((of_crashes || !obstacle->crashes) &&
                (pass ? find_in_obstacle(sketch, obstacle, alternative, &point) != SP_ANSWER_NONE
                      : obstacle->point &&
                            sp_literals_hold(&sketch->searcher->evaluator, alternative, obstacle->point))) {
                return false;
            }
        }
    }
    return true;
}

// One literal for each parameter's bounds, then the others.
static struct sp_literals candidates_of(struct sketch * sketch, const struct sp_region * region) {
    struct sp_literals all = sp_path_literals(region->path_condition), candidates = {0};
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t mentioned = sp_literals_box(sketch->space, &all, box);
    SP_EACH_BIT(index, mentioned) {
        SP_PUSH(&candidates, (struct sp_literal) {box[index], sp_term_parameter(&sketch->space->terms, index), false});
    }
    for (size_t i = all.count; i-- > 0;) {
        if (sp_literal_parameter(sketch->space, all.items[i]) < 0) {
            SP_PUSH(&candidates, all.items[i]);
        }
    }
    free(all.items);
    return candidates;
}

// Of the candidates that are false at `point`, the one that rules out most obstacles that are still in the way.
static struct sp_literal best_cut(struct sketch * sketch, const struct sp_literals * candidates,
                                  const struct sp_literals * alternative, const struct sp_point * point) {
    struct sp_evaluator * evaluator = &sketch->searcher->evaluator;
    size_t * scores = sp_allocate(candidates->count, sizeof *scores);
    for (size_t i = 0; i < sketch->obstacles.count; i++) {
        const struct obstacle * obstacle = &sketch->obstacles.items[i];
        bool in_the_way =
            !obstacle->crashes && obstacle->point && sp_literals_hold(evaluator, alternative, obstacle->point);
        for (size_t j = 0; in_the_way && j < candidates->count; j++) {
            scores[j] += !sp_evaluate_literal(evaluator, candidates->items[j]);
        }
    }
    sp_evaluator_move(evaluator, point);
    size_t best = candidates->count;
    for (size_t j = 0; j < candidates->count; j++) {
        uint64_t parameters = sketch->space->terms.nodes[candidates->items[j].term].parameters;
        bool has_values = !(parameters & ~point->given);
        scores[j] += parameters & ~sketch->telling ? 0 : sketch->obstacles.count;
        if (has_values && !sp_evaluate_literal(evaluator, candidates->items[j]) &&
            (best == candidates->count || scores[j] > scores[best])) {
            best = j;
        }
    }
    free(scores);
    return best < candidates->count ? candidates->items[best] : (struct sp_literal) {0};
}

// False if it gives up.
static bool cut_off_obstacles(struct sketch * sketch, const struct sp_literals * candidates,
                              struct sp_literals * alternative) {
    for (size_t i = 0; i < sketch->obstacles.count; i++) {
        struct obstacle * obstacle = &sketch->obstacles.items[i];
        while (!obstacle->crashes) {
            struct sp_point point;
            enum sp_answer answer = find_in_obstacle(sketch, obstacle, alternative, &point);
            if (answer == SP_ANSWER_NONE) {
                break;
            }
            struct sp_literal cut =
                answer == SP_ANSWER_FOUND ? best_cut(sketch, candidates, alternative, &point) : (struct sp_literal) {0};
            if (!cut.term) {
                return false;
            }
            SP_PUSH(alternative, cut);
        }
    }
    return true;
}

static void prune(struct sketch * sketch, struct sp_literals * alternative) {
    for (size_t i = alternative->count; i-- > 0;) {
        struct sp_literal removed = alternative->items[i];
        alternative->items[i] = alternative->items[--alternative->count];
        if (!is_clear(sketch, alternative, false)) {
            alternative->items[alternative->count++] = alternative->items[i];
            alternative->items[i] = removed;
        }
    }
}

static void widen(struct sketch * sketch, struct sp_literals * alternative) {
    for (size_t i = 0; i < alternative->count; i++) {
        struct sp_literal * literal = &alternative->items[i];
        int index = sp_literal_parameter(sketch->space, *literal);
        if (literal->outside || (index >= 0 && sketch->space->parameters[index].labels.count)) {
            continue;
        }
        struct sp_interval narrow = literal->range, wider[] = {{narrow.lo, SP_INFINITY}, {-SP_INFINITY, narrow.hi}};
        bool is_open = !sp_int_is_finite(narrow.lo) || !sp_int_is_finite(narrow.hi);
        for (size_t side = 0; side < 2 && !is_open && (index >= 0 || narrow.lo < narrow.hi); side++) {
            literal->range = wider[side];
            is_open = is_clear(sketch, alternative, true);
            literal->range = is_open ? literal->range : narrow;
        }
    }
}

static bool some_point_passes(const struct sketch * sketch) {
    for (size_t i = 0; i < sketch->obstacles.count; i++) {
        if (!sketch->obstacles.items[i].crashes && sketch->obstacles.items[i].point &&
            sketch->obstacles.items[i].point->given) {
            return true;
        }
    }
    return false;
}

static int compare_literals(const void * a, const void * b) {
    sp_term x = ((const struct sp_literal *) a)->term, y = ((const struct sp_literal *) b)->term;
    return (x > y) - (x < y);
}

static bool is_implied(struct sketch * sketch, const struct sp_literals * literals, const struct sp_point * hint,
                       const struct sp_literals * alternative) {
    for (size_t i = 0; i < alternative->count; i++) {
        struct sp_literal opposite = sp_literal_negate(alternative->items[i]);
        struct sp_point point = *hint;
        if (find_in_both(sketch, literals, &(struct sp_literals) {&opposite, 1, 1}, &point) != SP_ANSWER_NONE) {
            return false;
        }
    }
    return true;
}

static struct sp_literals describe_region(struct sketch * sketch, struct sp_occurrence occurrence) {
    struct sp_literals candidates = candidates_of(sketch, occurrence.region), alternative = {0};
    struct sp_literals cause = {&occurrence.cause, 1, 1};
    bool has_cause = sketch->space->terms.nodes[occurrence.cause.term].parameters &&
                     is_implied(sketch, &candidates, &occurrence.region->point, &cause);
    if (has_cause) {
        SP_PUSH(&alternative, occurrence.cause);
    }
    if (!cut_off_obstacles(sketch, &candidates, &alternative)) {
        free(alternative.items);
        return candidates;
    }
    prune(sketch, &alternative);
    widen(sketch, &alternative);
    // Where the ranges are so narrow that nothing passes, the cause still says more than "always".
    if (has_cause && !alternative.count && !some_point_passes(sketch)) {
        SP_PUSH(&alternative, occurrence.cause);
        sketch->has_guessed = true;
    }
    SP_SORT(&alternative, compare_literals);
    free(candidates.items);
    return alternative;
}

static bool is_described(struct sketch * sketch, const struct sp_condition * condition,
                         const struct sp_region * region) {
    struct sp_literals literals = sp_path_literals(region->path_condition);
    bool described = false;
    for (size_t i = 0; !described && i < condition->alternatives.count; i++) {
        const struct sp_literals * alternative = &condition->alternatives.items[i];
        described = sp_literals_hold(&sketch->searcher->evaluator, alternative, &region->point) &&
                    is_implied(sketch, &literals, &region->point, alternative);
    }
    free(literals.items);
    return described;
}

static void add_alternative(struct sketch * sketch, struct sp_condition * condition, struct sp_literals alternative) {
    size_t kept = 0;
    for (size_t i = 0; i < condition->alternatives.count; i++) {
        struct sp_literals older = condition->alternatives.items[i], bounded = {0};
        for (unsigned index = 0; index < sketch->space->n_parameters; index++) {
            SP_PUSH(&bounded, (struct sp_literal) {sketch->space->parameters[index].range,
                                                   sp_term_parameter(&sketch->space->terms, index), false});
        }
        for (size_t j = 0; j < older.count; j++) {
            SP_PUSH(&bounded, older.items[j]);
        }
        if (!is_implied(sketch, &bounded, &(struct sp_point) {0}, &alternative)) {
            condition->alternatives.items[kept++] = older;
        }
        free(bounded.items);
    }
    condition->alternatives.count = kept;
    SP_PUSH(&condition->alternatives, alternative);
}

static bool are_equal(struct sp_literal a, struct sp_literal b) {
    return sp_literal_entails(a, b) && sp_literal_entails(b, a);
}

// The one literal of `a` that `b` denies, if they agree in the rest; else their count.
static size_t find_opposite(const struct sp_literals * a, const struct sp_literals * b) {
    size_t opposite = a->count, n_equal = 0;
    for (size_t i = 0; a->count == b->count && i < a->count; i++) {
        n_equal += are_equal(a->items[i], b->items[i]);
        opposite = are_equal(sp_literal_negate(a->items[i]), b->items[i]) ? i : opposite;
    }
    return n_equal + 1 == a->count ? opposite : a->count;
}

// "A and B, or A and not B" is A.
static void resolve(struct sketch * sketch, struct sp_condition * condition) {
    size_t count = condition->alternatives.count;
    for (size_t i = 0; i < count * count; i++) {
        struct sp_literals *a = &condition->alternatives.items[i / count], rest = {0};
        size_t opposite = find_opposite(a, &condition->alternatives.items[i % count]);
        for (size_t j = 0; opposite < a->count && j < a->count; j++) {
            if (j != opposite) {
                SP_PUSH(&rest, a->items[j]);
            }
        }
        if (opposite < a->count) {
            *a = condition->alternatives.items[--condition->alternatives.count];
            add_alternative(sketch, condition, rest);
            if (condition->alternatives.count < count) {
                resolve(sketch, condition);
            }
            return;
        }
    }
}

// Several causes that leave no point over say nothing.
static bool is_everywhere(const struct sketch * sketch, const struct sp_condition * condition) {
    bool is_clear = condition->alternatives.count > 1;
    for (size_t i = 0; i < sketch->obstacles.count; i++) {
        is_clear &= sketch->obstacles.items[i].crashes;
    }
    return is_clear;
}

struct ranked {
    struct sp_occurrence occurrence;
    double fit;
    unsigned depth;
};

// How well a cause tells the points that fail from those that pass, judged on some of each.
static double fit_of(struct sketch * sketch, const struct sp_occurrences * occurrences, struct sp_literal cause) {
    struct sp_literals test = {&cause, 1, 1};
    struct sp_evaluator * evaluator = &sketch->searcher->evaluator;
    size_t tried[2] = {0}, held[2] = {0};
    for (size_t i = 0; i < occurrences->count; i += 1 + occurrences->count / N_JUDGED, tried[0]++) {
        held[0] += sp_literals_hold(evaluator, &test, &occurrences->items[i].region->point);
    }
    for (size_t i = 0; i < sketch->obstacles.count; i += 1 + sketch->obstacles.count / N_JUDGED, tried[1]++) {
        held[1] += !sketch->obstacles.items[i].crashes &&
                   sp_literals_hold(evaluator, &test,
                                    sketch->obstacles.items[i].point ? sketch->obstacles.items[i].point
                                                                     : &(struct sp_point) {0});
    }
    // Failing points weigh more: a choice can rule out the passing ones, but nothing adds a failing one back.
    return 4 * (double) held[0] / (double) tried[0] - (double) held[1] / (double) (tried[1] + 1);
}

// Telling and simple causes first; then in the order of the points, so that one widened bound covers those after it.
static int compare_ranks(const void * a, const void * b) {
    const struct ranked *x = a, *y = b;
    int order = x->fit != y->fit ? (x->fit < y->fit) - (x->fit > y->fit) : (int) x->depth - (int) y->depth;
    const int64_t *first = x->occurrence.region->point.values, *second = y->occurrence.region->point.values;
    for (size_t i = 0; !order && i < SP_MAX_PARAMETERS; i++) {
        order = (first[i] > second[i]) - (first[i] < second[i]);
    }
    return order;
}

static void rank(struct sketch * sketch, const struct sp_occurrences * occurrences) {
    struct ranked * ranks = sp_allocate(occurrences->count, sizeof *ranks);
    for (size_t i = 0; i < occurrences->count; i++) {
        struct sp_literal cause = occurrences->items[i].cause;
        const struct sp_node * node = &sketch->space->terms.nodes[cause.term];
        // A bound on one parameter is usually a loop's last test, which differs in each region and tells nothing.
        bool tells = node->parameters && node->kind != SP_TERM_PARAMETER;
        ranks[i] = (struct ranked) {occurrences->items[i], tells ? fit_of(sketch, occurrences, cause) : 0, node->depth};
    }
    qsort(ranks, occurrences->count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < occurrences->count; i++) {
        occurrences->items[i] = ranks[i].occurrence;
    }
    free(ranks);
}

struct sp_condition sp_condition_find(struct sp_exploration * exploration, struct sp_searcher * searcher,
                                      const struct sp_occurrences * all, const struct sp_literals * focus,
                                      uint64_t telling) {
    struct sp_occurrences own = {0}, *occurrences = &own;
    for (size_t i = 0; i < all->count; i++) {
        if (sp_literals_hold(&searcher->evaluator, focus, &all->items[i].region->point)) {
            SP_PUSH(&own, all->items[i]);
        }
    }
    struct sketch sketch = {.space = &exploration->space, .searcher = searcher, .focus = focus, .telling = telling};

    find_obstacles(&sketch, exploration, occurrences, focus);
    rank(&sketch, occurrences);
    struct sp_condition condition = {.is_complete = true};
    for (size_t i = 0, attempts = 0; condition.is_complete && i < occurrences->count; i++) {
        if (!is_described(&sketch, &condition, occurrences->items[i].region)) {
            condition.is_complete = attempts++ < MAX_ATTEMPTS && (!i || has_time(&sketch));
            if (condition.is_complete) {
                add_alternative(&sketch, &condition, describe_region(&sketch, occurrences->items[i]));
            }
        }
    }
    if (is_everywhere(&sketch, &condition)) {
        condition.alternatives.count = 0;
        SP_PUSH(&condition.alternatives, (struct sp_literals) {0});
        condition.is_complete = true;
    }
    resolve(&sketch, &condition);
    if (condition.alternatives.count > MAX_ALTERNATIVES) {
        condition.alternatives.count = MAX_ALTERNATIVES;
        condition.is_complete = false;
    }
    condition.is_complete &= own.count == all->count;
    condition.is_guess = sketch.has_guessed && condition.alternatives.count == 1;
    for (size_t i = 0; i < condition.alternatives.count; i++) {
        add_focus(&condition.alternatives.items[i], focus);
    }
    free(own.items);

    free(sketch.obstacles.items);
    return condition;
}

bool sp_condition_holds(const struct sp_condition * condition, struct sp_evaluator * evaluator,
                        const struct sp_point * point) {
    for (size_t i = 0; i < condition->alternatives.count; i++) {
        if (sp_literals_hold(evaluator, &condition->alternatives.items[i], point)) {
            return true;
        }
    }
    return false;
}

char * sp_condition_text(struct sp_space * space, const struct sp_condition * condition) {
    struct sp_strings parts = {0};
    for (size_t i = 0; i < condition->alternatives.count; i++) {
        const struct sp_literals * alternative = &condition->alternatives.items[i];
        bool bracket = condition->alternatives.count > 1 && alternative->count > 1;
        sp_strings_add_once(&parts, sp_format(bracket ? "(%s)" : "%s", sp_formula_of_all(space, alternative)));
    }
    return sp_strings_join(&parts, " or ");
}
