#include "analyzer/explain/cause.h"

#include "analyzer/explain/subjects.h"
#include "analyzer/result/finding.h"
#include "analyzer/solve/formula.h"
#include "analyzer/solve/rewrite.h"

#include <math.h>
#include <string.h>

#define CONDITION_SECONDS 3.0
enum { SHORT = 100, LONGEST = 160 }; // of a cause, in characters
enum { MAX_COUNTEREXAMPLES = 4 };

struct trial {
    const struct sp_inquest * inquest;
    const struct sp_fault_group * group;
    const struct sp_witness * witness;
    struct sp_point point; // the witness, with each change so far that made no difference
    struct sp_bindings ranges;
    struct sp_witnesses remedies;
    uint64_t tried, needed; // by parameter
};

static struct sp_literal literal_at(const struct trial * trial, unsigned index) {
    int64_t value = trial->witness->point.values[index];
    return (struct sp_literal) {
        {value, value}, sp_term_parameter(&trial->inquest->exploration->space.terms, index), false};
}

// The trial's ranges, with each value fixed in which `point` differs.
static struct sp_bindings ranges_at(const struct trial * trial, const struct sp_point * point) {
    struct sp_bindings ranges = {0};
    sp_bindings_overlay(&ranges, &trial->ranges);
    SP_EACH_BIT(index, point->given) {
        const struct sp_parameter * parameter = &trial->inquest->exploration->space.parameters[index];
        if (point->values[index] != trial->point.values[index]) {
            sp_bindings_set(&ranges, parameter->name, sp_value_text(parameter, point->values[index]));
        }
    }
    return ranges;
}

static bool trace(const struct sp_inquest * inquest, const struct sp_bindings * ranges, const struct sp_point * point) {
    double seconds = fmin(SP_TRACE_SECONDS, inquest->deadline - sp_seconds());
    return seconds > 0 && sp_trace_point(inquest->runner, &inquest->exploration->space, inquest->task, ranges, point,
                                         seconds, &(struct sp_error) {0});
}

// False if there was no time, or if the run ended early for another reason.
static bool try_value(struct trial * trial, unsigned index, int64_t value) {
    const struct sp_inquest * inquest = trial->inquest;
    const struct sp_record * record = inquest->runner->record;
    struct sp_point point = trial->point;
    point.values[index] = value;
    struct sp_bindings ranges = ranges_at(trial, &point);
    bool has_run = trace(inquest, &ranges, &point);
    trial->tried |= 1ULL << index;
    if (has_run && sp_group_shows(trial->group, inquest->grouping, record)) {
        trial->point = point;
        trial->ranges = ranges;
        return true;
    }
    trial->needed |= 1ULL << index;
    struct sp_witness remedy = *trial->witness;
    remedy.point.values[index] = value;
    SP_PUSH(&trial->remedies, remedy);
    return has_run && record->outcome == SP_OUTCOME_FINISHED && record->reached_graph;
}

static bool is_held(const struct trial * trial, const struct sp_parameter * parameter) {
    const char * range = sp_bindings_get(&trial->ranges, parameter->name);
    return range && !strpbrk(range, ".,") && !sp_equal(parameter->name, trial->inquest->task->subject);
}

// Of those that the setting holds at another value.
static void try_defaults(struct trial * trial, bool of_choices) {
    const struct sp_space * space = &trial->inquest->exploration->space;
    SP_EACH_BIT(index, trial->witness->point.given) {
        struct sp_parameter any = space->parameters[index];
        const char * usual = sp_bindings_get(&trial->inquest->task->defaults, any.name);
        if (usual && is_held(trial, &any) && (any.labels.count > 0) == of_choices) {
            int64_t value = sp_parameter_nearest(&any, usual, INT64_MIN);
            if (value != trial->point.values[index]) {
                try_value(trial, index, value);
            }
        }
    }
}

// A choice at its default counts only if another of the check's labels is seen to work.
static void try_others(struct trial * trial, uint64_t parameters) {
    const struct sp_exploration * exploration = trial->inquest->exploration;
    SP_EACH_BIT(index, parameters & trial->witness->point.given) {
        const struct sp_parameter * parameter = &exploration->space.parameters[index];
        for (size_t i = 0; parameter->labels.count && is_held(trial, parameter) && !(trial->tried >> index & 1) &&
                           i < exploration->regions.count;
             i++) {
            const struct sp_region * other = exploration->regions.items[i];
            if (other->point.given >> index & 1 && other->point.values[index] != trial->point.values[index] &&
                other->reached_graph && !try_value(trial, index, other->point.values[index])) {
                trial->needed &= ~(1ULL << index);
            }
        }
    }
}

static uint64_t parameters_of(const struct sp_space * space, const struct sp_condition * condition) {
    uint64_t parameters = 0;
    for (size_t i = 0; i < condition->alternatives.count; i++) {
        for (size_t j = 0; j < condition->alternatives.items[i].count; j++) {
            parameters |= space->terms.nodes[condition->alternatives.items[i].items[j].term].parameters;
        }
    }
    return parameters;
}

static struct sp_condition find(const struct trial * trial, const struct sp_literals * focus, uint64_t telling) {
    const struct sp_inquest * inquest = trial->inquest;
    inquest->searcher->deadline = sp_seconds() + fmin(CONDITION_SECONDS, (inquest->deadline - sp_seconds()) / 2);
    return sp_condition_find(inquest->exploration, inquest->searcher, &trial->group->occurrences, focus, telling);
}

// The last test before a fault may have nothing to do with it. Then the fault stays where that test fails.
static struct sp_condition without_coincidence(const struct trial * trial, struct sp_condition condition) {
    const struct sp_inquest * inquest = trial->inquest;
    struct sp_witnesses neighbours = {0};
    if (condition.is_guess) {
        sp_neighbours_add(&inquest->exploration->space, &inquest->searcher->evaluator, &condition, trial->witness,
                          &neighbours);
    }
    bool stays = false;
    for (size_t i = 0; !stays && i < neighbours.count && i < MAX_COUNTEREXAMPLES; i++) {
        struct sp_bindings ranges = ranges_at(trial, &neighbours.items[i].point);
        stays = trace(inquest, &ranges, &neighbours.items[i].point) &&
                sp_group_shows(trial->group, inquest->grouping, inquest->runner->record);
    }
    free(neighbours.items);
    if (stays) {
        condition = (struct sp_condition) {.is_complete = condition.is_complete};
        SP_PUSH(&condition.alternatives, (struct sp_literals) {0});
    }
    return condition;
}

// Among the points with the witness's subject and held values, which it then leaves unsaid.
static struct sp_condition find_in_setting(const struct trial * trial) {
    const struct sp_space * space = &trial->inquest->exploration->space;
    struct sp_literals focus = {0};
    SP_EACH_BIT(index, trial->witness->point.given) {
        if (is_held(trial, &space->parameters[index]) ||
            sp_equal(space->parameters[index].name, trial->inquest->task->subject)) {
            SP_PUSH(&focus, literal_at(trial, index));
        }
    }
    struct sp_condition condition = find(trial, &focus, 0);
    for (size_t i = 0; i < condition.alternatives.count; i++) {
        condition.alternatives.items[i].count -= focus.count;
    }
    return without_coincidence(trial, condition);
}

// The alternative that has the witness, as it reads near there.
static const char * shortened(const struct trial * trial, const struct sp_condition * condition) {
    struct sp_space * space = &trial->inquest->exploration->space;
    struct sp_evaluator * evaluator = &trial->inquest->searcher->evaluator;
    const char * text = sp_condition_text(space, condition);
    if (strlen(text) <= SHORT) {
        return text;
    }
    const struct sp_literals * own = condition->alternatives.items;
    for (size_t i = condition->alternatives.count; i-- > 0;) {
        own = sp_literals_hold(evaluator, &condition->alternatives.items[i], &trial->witness->point)
                  ? &condition->alternatives.items[i]
                  : own;
    }
    text = sp_formula_of_all(space, own);
    if (strlen(text) <= SHORT) {
        return sp_format("%s" SP_ELSEWHERE, text);
    }
    struct sp_strings parts = {0};
    size_t length = 0;
    for (size_t i = 0; i < own->count; i++) {
        sp_term term = sp_term_nearby(&space->terms, evaluator, own->items[i].term);
        text = sp_formula_of_literal(space,
                                     sp_literal_make(&space->terms, term, own->items[i].range, own->items[i].outside));
        length += strlen(text);
        if (space->terms.nodes[term].parameters) {
            sp_strings_add_once(&parts, length <= LONGEST ? text : "more that --verbose shows");
        }
    }
    return sp_format("%s, near this example", parts.count ? sp_strings_join(&parts, " and ") : "always");
}

static const char * text_of(const struct trial * trial, const struct sp_condition * local) {
    struct sp_literals options = {0};
    SP_EACH_BIT(index, trial->needed) {
        SP_PUSH(&options, literal_at(trial, index));
    }
    const char *start = sp_formula_of_all(&trial->inquest->exploration->space, &options),
               *rest = shortened(trial, local);
    return !options.count ? rest
           : sp_equal(rest, "always")
               ? start
               : sp_format(local->alternatives.count > 1 && strstr(rest, " or ") ? "%s and (%s)" : "%s and %s", start,
                           rest);
}

// A condition that time cut short is a whole region's, and its neighbours fail too. Those of the last test do not.
static void add_last_test(struct trial * trial) {
    struct sp_witnesses neighbours = {0};
    for (const struct sp_occurrence * next = trial->group->occurrences.items;
         !neighbours.count && next < trial->group->occurrences.items + trial->group->occurrences.count; next++) {
        struct sp_literal test = next->cause;
        if (next->region == trial->witness->region && test.term) {
            sp_neighbours_add(&trial->inquest->exploration->space, &trial->inquest->searcher->evaluator,
                              &(struct sp_condition) {.alternatives = {&(struct sp_literals) {&test, 1, 1}, 1, 1}},
                              trial->witness, &neighbours);
        }
    }
    for (size_t i = neighbours.count; i-- > 0;) {
        SP_PUSH(&trial->remedies, neighbours.items[i]);
    }
    free(neighbours.items);
}

struct sp_cause sp_cause_find(const struct sp_inquest * inquest, const struct sp_fault_group * group,
                              const struct sp_witness * witness) {
    const struct sp_space * space = &inquest->exploration->space;
    struct trial trial = {inquest, group, witness, witness->point,
                          .ranges = inquest->task->settings.items[witness->region->setting]};
    struct sp_literals focus = sp_subject_focus(inquest->exploration, inquest->task, &witness->point);
    if (inquest->task->settings.count == 1 && !inquest->task->has_known_names && !focus.count) {
        struct sp_condition exact = find(&trial, &focus, 0), local = without_coincidence(&trial, exact);
        const char * text = shortened(&trial, &local);
        return (struct sp_cause) {
            exact, .text = exact.is_complete || strstr(text, ", ") ? text : sp_format("%s" SP_ELSEWHERE, text)};
    }
    struct sp_condition local = find_in_setting(&trial);
    try_defaults(&trial, true);
    if (!parameters_of(space, &local)) {
        try_defaults(&trial, false);
    }
    struct sp_condition exact = find(&trial, &focus, trial.needed | parameters_of(space, &local));
    try_others(&trial, parameters_of(space, &exact));
    add_last_test(&trial);
    return (struct sp_cause) {exact, trial.remedies, text_of(&trial, &local)};
}
