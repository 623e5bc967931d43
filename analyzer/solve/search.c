#include "analyzer/solve/search.h"

#include "base/process.h"
#include "base/random.h"

#include <stdlib.h>

enum { N_SAMPLES = 256, MAX_SPLIT = 1 << 14, QUICK_EFFORT = 10000, FULL_EFFORT = 20000000 };

struct hunt {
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
}

static const struct sp_node * node_of(const struct hunt * hunt, sp_term term) {
    return &hunt->searcher->space->terms.nodes[term];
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

static bool sample(struct hunt * hunt, uint64_t suspects) {
    const struct sp_point start = *hunt->point;
    uint64_t seed = hunt->all->count;
    SP_EACH_BIT(index, suspects) {
        seed = sp_random(&seed) + (uint64_t) start.values[index];
    }
    for (size_t i = 0; i < N_SAMPLES; i++) {
        int64_t neighbour = 0;
        uint64_t changed = i % 4 ? suspects & sp_random(&seed) : suspects;
        SP_EACH_BIT(index, suspects) {
            int64_t * value = &hunt->point->values[index];
            *value = changed >> index & 1 ? draw(&seed, hunt->box[index], start.values[index], neighbour)
                                          : start.values[index];
            neighbour = *value;
        }
        if (sp_literals_hold(&hunt->searcher->evaluator, hunt->all, hunt->point)) {
            return true;
        }
    }
    *hunt->point = start;
    return false;
}

// A parameter comes with its first, widest range, so that the conflict holds in as many cells as it can.
static void show(struct hunt * hunt, struct sp_literal literal) {
    SP_PUSH(&hunt->shown, literal);
    for (size_t i = 0; i < hunt->all->count; i++) {
        struct sp_literal bound = hunt->all->items[i];
        int index = sp_literal_parameter(hunt->searcher->space, bound);
        if (index >= 0 && (node_of(hunt, literal.term)->parameters & ~hunt->bounded) >> index & 1) {
            hunt->bounded |= 1ULL << index;
            bound.range = hunt->box[index].lo == hunt->box[index].hi ? hunt->box[index] : bound.range;
            SP_PUSH(&hunt->shown, bound);
        }
    }
}

// The position of the first literal that the point breaks, else their count.
static size_t first_broken(struct hunt * hunt, const struct sp_literals * literals) {
    sp_evaluator_move(&hunt->searcher->evaluator, hunt->point);
    size_t at = 0;
    while (at < literals->count && sp_evaluate_literal(&hunt->searcher->evaluator, literals->items[at])) {
        at++;
    }
    return at;
}

// The parameters that, if they were fixed, would make some product or quotient linear.
static uint64_t find_nonlinear(const struct hunt * hunt, sp_term term, uint64_t fixed, struct sp_map * seen) {
    const struct sp_node * node = node_of(hunt, term);
    if (!(node->parameters & ~fixed) || sp_map_get(seen, term)) {
        return 0;
    }
    sp_map_put(seen, term, seen);
    uint64_t left = node_of(hunt, node->operands[0])->parameters & ~fixed,
             right = node_of(hunt, node->operands[1])->parameters & ~fixed;
    uint64_t found = node->kind == SP_TERM_QUOTIENT                   ? right
                     : node->kind == SP_TERM_PRODUCT && left && right ? left | right
                                                                      : 0;
    for (size_t i = 0; i < 3; i++) {
        found |= find_nonlinear(hunt, node->operands[i], fixed, seen);
    }
    for (size_t i = 0; i < node->n_addends; i++) {
        found |= find_nonlinear(hunt, node->addends[i].monomial, fixed, seen);
    }
    return found;
}

// The one of them with the fewest values, or -1.
static int parameter_to_split(const struct hunt * hunt, uint64_t fixed) {
    struct sp_map seen = {0};
    uint64_t candidates = 0;
    for (size_t i = 0; i < hunt->shown.count; i++) {
        candidates |= find_nonlinear(hunt, hunt->shown.items[i].term, fixed, &seen);
    }
    sp_map_clear(&seen);
    int best = -1;
    sp_int fewest = MAX_SPLIT;
    SP_EACH_BIT(index, candidates) {
        if (hunt->box[index].hi - hunt->box[index].lo < fewest) {
            fewest = hunt->box[index].hi - hunt->box[index].lo;
            best = (int) index;
        }
    }
    return best;
}

static enum sp_answer solve(struct hunt * hunt, uint64_t fixed);

static enum sp_answer split(struct hunt * hunt, uint64_t fixed, unsigned index) {
    for (size_t i = 0; i < hunt->shown.count; i++) {
        if (sp_literal_parameter(hunt->searcher->space, hunt->shown.items[i]) == (int) index) {
            SP_PUSH(&hunt->shown, (struct sp_literal) {hunt->box[index], hunt->shown.items[i].term, false});
            break;
        }
    }
    enum sp_answer answer = SP_ANSWER_NONE;
    for (sp_int value = hunt->box[index].lo; answer == SP_ANSWER_NONE && value <= hunt->box[index].hi; value++) {
        hunt->point->values[index] = (int64_t) value;
        answer = solve(hunt, fixed | 1ULL << index);
    }
    return answer;
}

static enum sp_answer solve(struct hunt * hunt, uint64_t fixed) {
    while (sp_seconds() < hunt->searcher->deadline) {
        int index = parameter_to_split(hunt, fixed);
        struct sp_question question = {&hunt->shown, fixed, index < 0 ? FULL_EFFORT : QUICK_EFFORT,
                                       hunt->searcher->deadline};
        enum sp_answer answer = sp_solver_ask(&hunt->searcher->solver, &question, hunt->point);
        if (answer == SP_ANSWER_STALLED && index >= 0) {
            return split(hunt, fixed, (unsigned) index);
        }
        if (answer != SP_ANSWER_FOUND) {
            return answer;
        }
        if (first_broken(hunt, &hunt->shown) < hunt->shown.count) {
            return SP_ANSWER_STALLED; // its values are too large to evaluate
        }
        size_t broken = first_broken(hunt, hunt->all);
        if (broken == hunt->all->count) {
            return SP_ANSWER_FOUND;
        }
        show(hunt, hunt->all->items[broken]);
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
static bool find_suspects(struct hunt * hunt, struct sp_literal * last, uint64_t * parameters) {
    struct sp_searcher * searcher = hunt->searcher;
    sp_evaluator_move(&searcher->evaluator, hunt->point);
    for (size_t i = 0; i < hunt->all->count; i++) {
        struct sp_literal literal = hunt->all->items[i];
        if (sp_evaluate_literal(&searcher->evaluator, literal)) {
            continue;
        }
        if (contradicts_another(hunt->all, literal) ||
            sp_conflicts_refute(searcher->conflicts, searcher->space, hunt->all, hunt->box, literal)) {
            return false;
        }
        *last = literal;
        *parameters |= node_of(hunt, literal.term)->parameters;
    }
    return true;
}

enum sp_answer sp_search(struct sp_searcher * searcher, const struct sp_literals * literals, struct sp_point * point) {
    struct hunt hunt = {.searcher = searcher, .all = literals, .point = point};
    uint64_t fixed = 0, suspects = 0;
    point->given = sp_literals_box(searcher->space, literals, hunt.box);
    SP_EACH_BIT(index, point->given) {
        if (sp_interval_is_empty(hunt.box[index])) {
            return SP_ANSWER_NONE;
        }
        fixed |= (uint64_t) (hunt.box[index].lo == hunt.box[index].hi) << index;
        // Not always the nearest end: walking a pinned range one value at a time would make its cells deep.
        if (!sp_interval_has(hunt.box[index], point->values[index])) {
            uint64_t seed = (uint64_t) point->values[index];
            point->values[index] = draw(&seed, hunt.box[index], point->values[index], 0);
        }
    }
    struct sp_literal suspect = {0};
    if (!find_suspects(&hunt, &suspect, &suspects)) {
        return SP_ANSWER_NONE;
    }
    if (!suspect.term || sample(&hunt, suspects & ~fixed)) {
        return SP_ANSWER_FOUND;
    }
    show(&hunt, suspect);
    enum sp_answer answer = solve(&hunt, fixed);
    if (answer == SP_ANSWER_NONE) {
        sp_conflicts_add(searcher->conflicts, &hunt.shown);
    }
    free(hunt.shown.items);
    return answer;
}
