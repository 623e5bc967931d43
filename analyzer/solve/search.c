#include "analyzer/solve/search.h"

#include "analyzer/solve/abstraction.h"
#include "analyzer/solve/bisection.h"
#include "base/process.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { N_SAMPLES = 256, MAX_SPLIT = 1 << 14, QUICK_EFFORT = 10000, FULL_EFFORT = 20000000 };
enum { HASTY_SPLIT = 32, HASTY_EFFORT = 200000 };
enum { FEW_BOXES = 1 << 9, MANY_BOXES = 1 << 19, MAX_ENUMERATED = 1 << 20 };

struct query {
    struct sp_searcher * searcher;
    const struct sp_literals * all;
    struct sp_interval box[SP_MAX_PARAMETERS];
    struct sp_point * point;
    // Z3 sees only the literals that some earlier answer broke. If it refutes them, they are the conflict.
    struct sp_literals shown;
    uint64_t bounded; // parameters whose ranges are shown
};

void sp_searcher_init(struct sp_searcher * searcher, const struct sp_space * space, struct sp_conflicts * conflicts,
                      double deadline) {
    *searcher = (struct sp_searcher) {
        .space = space, .conflicts = conflicts, .solver = {.terms = &space->terms}, .deadline = deadline};
    sp_evaluator_init(&searcher->evaluator, &space->terms);
    sp_box_init(&searcher->box, &space->terms);
}

void sp_searcher_close(struct sp_searcher * searcher) {
    sp_solver_close(&searcher->solver);
    sp_release(searcher->evaluator.memos);
    sp_release(searcher->box.memos);
}

static const struct sp_node * node_of(const struct query * query, sp_term term) {
    return &query->searcher->space->terms.nodes[term];
}

static int64_t clamp(sp_int value, struct sp_interval range) {
    return (int64_t) sp_int_max(range.lo, sp_int_min(value, range.hi));
}

// Mostly small values, which are quick to trace, and those at which conditions tend to turn.
static int64_t draw(uint64_t * seed, struct sp_interval range, int64_t own, int64_t neighbour) {
    sp_int scale = (sp_int) 1 << sp_random_between(seed, 0, 13), nudge = sp_random_between(seed, -2, 2);
    switch (sp_random(seed) % 8) {
    case 0:
        return sp_random_between(seed, (int64_t) range.lo, (int64_t) range.hi);
    case 1:
        return clamp(own + nudge, range);
    case 2:
        return clamp(neighbour + nudge, range);
    case 3:
        return clamp(range.hi - sp_int_abs(nudge), range);
    case 4:
        return clamp(own / scale * scale, range);
    default:
        return clamp(range.lo + sp_random_between(seed, 0, (int64_t) scale), range);
    }
}

static bool sample(struct query * query, uint64_t suspects) {
    const struct sp_point start = *query->point;
    uint64_t seed = query->all->count;
    SP_EACH_BIT(index, suspects) {
        seed = sp_random(&seed) + (uint64_t) start.values[index];
    }
    for (size_t i = 0; i < N_SAMPLES; i++) {
        int64_t neighbour = 0;
        uint64_t changed = i % 4 ? suspects & sp_random(&seed) : suspects;
        SP_EACH_BIT(index, suspects) {
            int64_t * value = &query->point->values[index];
            *value = changed >> index & 1 ? draw(&seed, query->box[index], start.values[index], neighbour)
                                          : start.values[index];
            neighbour = *value;
        }
        if (sp_literals_hold(&query->searcher->evaluator, query->all, query->point)) {
            return true;
        }
    }
    *query->point = start;
    return false;
}

// A parameter comes with its first, widest range, so that the conflict holds in as many states as it can.
static void show(struct query * query, struct sp_literal literal) {
    SP_PUSH(&query->shown, literal);
    for (size_t i = 0; i < query->all->count; i++) {
        struct sp_literal bound = query->all->items[i];
        int index = sp_literal_parameter(query->searcher->space, bound);
        if (index >= 0 && (node_of(query, literal.term)->parameters & ~query->bounded) >> index & 1) {
            query->bounded |= 1ULL << index;
            bound.range = query->box[index].lo == query->box[index].hi ? query->box[index] : bound.range;
            SP_PUSH(&query->shown, bound);
        }
    }
}

// The position of the first literal that the point breaks, else their count.
static size_t first_broken(struct query * query, const struct sp_literals * literals) {
    sp_evaluator_move(&query->searcher->evaluator, query->point);
    size_t at = 0;
    while (at < literals->count && sp_evaluate_literal(&query->searcher->evaluator, literals->items[at])) {
        at++;
    }
    return at;
}

// The parameters that, if they were fixed, would make some product or quotient linear.
static uint64_t find_nonlinear(const struct query * query, sp_term term, uint64_t fixed, struct sp_map * seen) {
    const struct sp_node * node = node_of(query, term);
    if (!(node->parameters & ~fixed) || sp_map_get(seen, term)) {
        return 0;
    }
    sp_map_put(seen, term, seen);
    uint64_t left = node_of(query, node->operands[0])->parameters & ~fixed,
             right = node_of(query, node->operands[1])->parameters & ~fixed;
    uint64_t found = node->kind == SP_TERM_QUOTIENT                   ? right
                     : node->kind == SP_TERM_PRODUCT && left && right ? left | right
                                                                      : 0;
    for (size_t i = 0; i < 3; i++) {
        found |= find_nonlinear(query, node->operands[i], fixed, seen);
    }
    for (size_t i = 0; i < node->n_addends; i++) {
        found |= find_nonlinear(query, node->addends[i].monomial, fixed, seen);
    }
    return found;
}

// The one of them with the fewest values, or -1.
static int parameter_to_split(const struct query * query, uint64_t fixed) {
    struct sp_map seen = {0};
    uint64_t candidates = 0;
    for (size_t i = 0; i < query->shown.count; i++) {
        candidates |= find_nonlinear(query, query->shown.items[i].term, fixed, &seen);
    }
    sp_map_clear(&seen);
    int best = -1;
    sp_int fewest = query->searcher->is_hasty ? HASTY_SPLIT : MAX_SPLIT;
    SP_EACH_BIT(index, candidates) {
        if (query->box[index].hi - query->box[index].lo < fewest) {
            fewest = query->box[index].hi - query->box[index].lo;
            best = (int) index;
        }
    }
    return best;
}

// Whether those that are shown and not fixed have few values together.
static bool has_few_points(const struct query * query, uint64_t fixed) {
    sp_int count = 1;
    SP_EACH_BIT(index, query->bounded & ~fixed) {
        count = sp_int_min(count, MAX_ENUMERATED + 1) * (query->box[index].hi - query->box[index].lo + 1);
    }
    return count <= MAX_ENUMERATED;
}

static void show_once(struct query * query, struct sp_literal literal) {
    for (size_t i = 0; i < query->shown.count; i++) {
        if (sp_literal_entails(query->shown.items[i], literal)) {
            return;
        }
    }
    show(query, literal);
}

static struct sp_box * place_box(const struct query * query, uint64_t fixed) {
    struct sp_box * box = &query->searcher->box;
    memcpy(box->sides, query->box, sizeof box->sides);
    SP_EACH_BIT(index, fixed) {
        box->sides[index] = sp_interval_at(query->point->values[index]);
    }
    return box;
}

// It rests on the box, which must therefore be in the conflict.
static void show_refutation(struct query * query, const struct sp_literal * needed, size_t count) {
    for (size_t i = 0; i < count; i++) {
        show_once(query, needed[i]);
    }
    for (size_t i = 0; count && i < query->all->count; i++) {
        int index = sp_literal_parameter(query->searcher->space, query->all->items[i]);
        if (index >= 0 && query->bounded >> index & 1) {
            show_once(query, (struct sp_literal) {query->box[index], query->all->items[i].term, false});
        }
    }
}

static bool is_refuted_abstractly(struct query * query, uint64_t fixed) {
    struct sp_literals needed =
        sp_abstraction_refute(&query->searcher->evaluator, place_box(query, fixed), &query->shown, query->all);
    show_refutation(query, needed.items, needed.count);
    free(needed.items);
    return needed.count;
}

// Every literal over the parameters that are shown takes part, to be done at once.
static enum sp_answer bisect(struct query * query, uint64_t fixed, size_t n_boxes) {
    struct sp_literals literals = {0};
    for (size_t i = query->all->count; i-- > 0;) {
        if (!(node_of(query, query->all->items[i].term)->parameters & ~query->bounded)) {
            SP_PUSH(&literals, query->all->items[i]);
        }
    }
    struct sp_bisection bisection = {place_box(query, fixed), query->bounded, &literals, n_boxes, 0};
    enum sp_answer answer = sp_bisect(&bisection, query->point);
    show_refutation(query, literals.items, bisection.n_needed);
    free(literals.items);
    return answer;
}

static enum sp_answer solve(struct query * query, uint64_t fixed);

static enum sp_answer split(struct query * query, uint64_t fixed, unsigned index) {
    for (size_t i = 0; i < query->shown.count; i++) {
        if (sp_literal_parameter(query->searcher->space, query->shown.items[i]) == (int) index) {
            SP_PUSH(&query->shown, (struct sp_literal) {query->box[index], query->shown.items[i].term, false});
            break;
        }
    }
    enum sp_answer answer = SP_ANSWER_NONE;
    for (sp_int value = query->box[index].lo; answer == SP_ANSWER_NONE && value <= query->box[index].hi; value++) {
        query->point->values[index] = (int64_t) value;
        answer = solve(query, fixed | 1ULL << index);
    }
    return answer;
}

// Bisection and Z3, each with more effort than before.
static enum sp_answer ask_by_turns(struct query * query, uint64_t fixed, bool can_split) {
    bool is_hasty = query->searcher->is_hasty, is_small = has_few_points(query, fixed);
    unsigned effort = can_split || is_small || is_hasty ? QUICK_EFFORT : FULL_EFFORT;
    struct sp_question question = {&query->shown, fixed, effort, query->searcher->deadline, NULL};
    enum sp_answer answer = bisect(query, fixed, FEW_BOXES);
    if (answer == SP_ANSWER_STALLED) {
        answer = sp_solver_ask(&query->searcher->solver, &question, query->point);
    }
    if (answer == SP_ANSWER_STALLED && (is_small || is_hasty)) {
        answer = bisect(query, fixed, is_small ? 2 * MAX_ENUMERATED : MANY_BOXES);
    }
    if (answer == SP_ANSWER_STALLED && is_hasty && !can_split) {
        question.effort = HASTY_EFFORT;
        answer = sp_solver_ask(&query->searcher->solver, &question, query->point);
    }
    return answer;
}

static bool shows_floats(const struct query * query) {
    bool found = false;
    for (size_t i = 0; i < query->shown.count; i++) {
        found |= node_of(query, query->shown.items[i].term)->has_floats;
    }
    return found;
}

// To Z3 a float is any value within its bounds, so it can refute, and only bisection can find a point.
static bool is_refuted_by_bounds(struct query * query, uint64_t fixed, const struct sp_literals * literals,
                                 unsigned effort) {
    struct sp_point unreal = *query->point;
    struct sp_question question = {literals, fixed, effort, query->searcher->deadline, place_box(query, fixed)};
    sp_box_move(question.box);
    bool is_refuted = sp_solver_ask(&query->searcher->solver, &question, &unreal) == SP_ANSWER_NONE;
    for (size_t i = 0, count = literals->count; is_refuted && i < count; i++) {
        struct sp_literal needed = literals->items[i]; // the list may grow
        show_refutation(query, &needed, 1);
    }
    return is_refuted;
}

static enum sp_answer ask_of_floats(struct query * query, uint64_t fixed) {
    enum sp_answer answer = bisect(query, fixed, (size_t) 8 * FEW_BOXES);
    if (answer == SP_ANSWER_STALLED && (is_refuted_by_bounds(query, fixed, &query->shown, HASTY_EFFORT) ||
                                        is_refuted_by_bounds(query, fixed, query->all, HASTY_EFFORT))) {
        return SP_ANSWER_NONE;
    }
    return answer == SP_ANSWER_STALLED
               ? bisect(query, fixed, query->searcher->is_hasty ? MANY_BOXES : 4 * MAX_ENUMERATED)
               : answer;
}

static enum sp_answer solve(struct query * query, uint64_t fixed) {
    while (sp_seconds() < query->searcher->deadline) {
        int index = shows_floats(query) ? -1 : parameter_to_split(query, fixed);
        enum sp_answer answer =
            shows_floats(query) ? ask_of_floats(query, fixed) : ask_by_turns(query, fixed, index >= 0);

        if (answer == SP_ANSWER_STALLED && is_refuted_abstractly(query, fixed)) {
            return SP_ANSWER_NONE;
        }
        if (answer == SP_ANSWER_STALLED && index >= 0) {
            return split(query, fixed, (unsigned) index);
        }
        if (answer != SP_ANSWER_FOUND) {
            return answer;
        }
        if (first_broken(query, &query->shown) < query->shown.count) {
            return SP_ANSWER_STALLED; // its values are too large to evaluate
        }
        size_t broken = first_broken(query, query->all);
        if (broken == query->all->count) {
            return SP_ANSWER_FOUND;
        }
        show(query, query->all->items[broken]);
    }
    return SP_ANSWER_STALLED;
}

static bool contradicts_another(const struct sp_literals * literals, struct sp_literal suspect) {
    struct sp_literal opposite = sp_literal_negate(suspect);
    for (size_t i = 0; i < literals->count; i++) {
        if (sp_literal_entails(literals->items[i], opposite)) {
            return true;
        }
    }
    return false;
}

// Looks at the literals that the hint breaks. Returns false if one is plainly at odds with the rest.
static bool find_suspects(struct query * query, struct sp_literal * last, uint64_t * parameters) {
    struct sp_searcher * searcher = query->searcher;
    sp_evaluator_move(&searcher->evaluator, query->point);
    for (size_t i = 0; i < query->all->count; i++) {
        struct sp_literal literal = query->all->items[i];
        if (sp_evaluate_literal(&searcher->evaluator, literal)) {
            continue;
        }
        if (contradicts_another(query->all, literal) ||
            sp_conflicts_refute(searcher->conflicts, searcher->space, query->all, query->box, literal)) {
            return false;
        }
        *last = literal;
        *parameters |= node_of(query, literal.term)->parameters;
    }
    return true;
}

enum sp_answer sp_search(struct sp_searcher * searcher, const struct sp_literals * literals, struct sp_point * point) {
    struct query query = {.searcher = searcher, .all = literals, .point = point};
    uint64_t fixed = 0, suspects = 0;
    point->given = sp_literals_box(searcher->space, literals, query.box);
    SP_EACH_BIT(index, point->given) {
        if (sp_interval_is_empty(query.box[index])) {
            return SP_ANSWER_NONE;
        }
        fixed |= (uint64_t) (query.box[index].lo == query.box[index].hi) << index;
        // Not always the nearest end: walking a concretized range one value at a time would make its states deep.
        if (!sp_interval_has(query.box[index], point->values[index])) {
            uint64_t seed = (uint64_t) point->values[index];
            point->values[index] = draw(&seed, query.box[index], point->values[index], 0);
        }
    }
    struct sp_literal suspect = {0};
    if (!find_suspects(&query, &suspect, &suspects)) {
        return SP_ANSWER_NONE;
    }
    if (!suspect.term || sample(&query, suspects & ~fixed)) {
        return SP_ANSWER_FOUND;
    }
    show(&query, suspect);
    enum sp_answer answer = solve(&query, fixed);
    if (answer == SP_ANSWER_NONE) {
        sp_conflicts_add(searcher->conflicts, &query.shown);
    }
    free(query.shown.items);
    return answer;
}
