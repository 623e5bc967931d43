#include "analyzer/explain/witness.h"

#include "analyzer/explain/subjects.h"
#include "analyzer/result/result.h"

#include <math.h>
#include <stdlib.h>

#include "base/process.h"

enum { MAX_IMPROVED = 256, MAX_NEIGHBOURS = 12, SCAN = 256 };

// Each change counts, and a number's also by its ratio.
static double distance_between(const struct sp_space * space, const struct sp_point * a, const struct sp_point * b) {
    double distance = 0;
    SP_EACH_BIT(index, a->given & b->given) {
        double x = (double) a->values[index], y = (double) b->values[index];
        distance += (x != y) + (space->parameters[index].labels.count ? 0 : fabs(asinh(x) - asinh(y)));
    }
    return distance;
}

static int compare_distances(const void * a, const void * b) {
    double x = ((const struct sp_witness *) a)->distance, y = ((const struct sp_witness *) b)->distance;
    return (x > y) - (x < y);
}

static void sort_by_distance(const struct sp_space * space, struct sp_witnesses * witnesses,
                             const struct sp_point * from) {
    for (size_t i = 0; i < witnesses->count; i++) {
        witnesses->items[i].distance = distance_between(space, &witnesses->items[i].point, from);
    }
    SP_SORT(witnesses, compare_distances);
}

// A property of points, tried along one parameter.
struct probe {
    struct sp_evaluator * evaluator;
    const struct sp_literals * inside;   // if not NULL, the point must satisfy these
    const struct sp_condition * outside; // else it must not satisfy this
    struct sp_point point;
    unsigned index;
};

static bool suits(struct probe * probe, sp_int value) {
    if (value != (int64_t) value) {
        return false;
    }
    probe->point.values[probe->index] = (int64_t) value;
    return probe->inside ? sp_literals_hold(probe->evaluator, probe->inside, &probe->point)
                         : !sp_condition_holds(probe->outside, probe->evaluator, &probe->point);
}

// A suitable value near `wanted`, on the side of `far`; else `far`, which may not suit.
static int64_t approach(struct probe * probe, sp_int wanted, sp_int far) {
    for (sp_int step = 0; step <= SCAN && step < sp_int_abs(far - wanted); step++) {
        sp_int value = wanted + (far > wanted ? step : -step);
        if (suits(probe, value)) {
            return (int64_t) value;
        }
    }
    while (sp_int_abs(far - wanted) > 1) {
        sp_int middle = wanted + (far - wanted) / 2;
        *(suits(probe, middle) ? &far : &wanted) = middle;
    }
    return (int64_t) far;
}

// Moving one parameter at a time from the traced point can get stuck, so this starts from the usual point instead.
static void try_one_change(const struct sp_space * space, struct probe probe, const struct sp_point * usual,
                           struct sp_point * best) {
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t bounded = sp_literals_box(space, probe.inside, box);
    SP_EACH_BIT(index, bounded) {
        probe.point.values[index] =
            (int64_t) sp_int_max(box[index].lo, sp_int_min(usual->values[index], box[index].hi));
    }
    SP_EACH_BIT(index, bounded) {
        for (size_t side = 0; side < 2; side++) {
            struct probe moved = probe;
            moved.index = index;
            if (suits(&moved, approach(&moved, probe.point.values[index], side ? box[index].hi : box[index].lo)) &&
                distance_between(space, &moved.point, usual) < distance_between(space, best, usual)) {
                *best = moved.point;
            }
        }
    }
}

struct sp_witnesses sp_witnesses_find(const struct sp_space * space, struct sp_evaluator * evaluator,
                                      const struct sp_occurrences * occurrences, double deadline) {
    struct sp_point usual = {.given = UINT64_MAX};
    for (unsigned i = 0; i < space->n_parameters; i++) {
        usual.values[i] = space->parameters[i].usual;
    }
    struct sp_witnesses witnesses = {0};
    for (size_t i = 0; i < occurrences->count; i++) {
        SP_PUSH(&witnesses, (struct sp_witness) {occurrences->items[i].region, occurrences->items[i].region->point, 0});
    }
    sort_by_distance(space, &witnesses, &usual);
    witnesses.count = witnesses.count < MAX_IMPROVED ? witnesses.count : MAX_IMPROVED;
    for (size_t i = 0; i < witnesses.count && (!i || sp_seconds() < deadline); i++) {
        struct sp_point * point = &witnesses.items[i].point;
        struct sp_literals literals = sp_path_literals(witnesses.items[i].region->path_condition);
        for (int round = 0; round < 3; round++) { // moving one parameter makes room for another
            SP_EACH_BIT(index, point->given) {
                point->values[index] = approach(&(struct probe) {evaluator, &literals, NULL, *point, index},
                                                usual.values[index], point->values[index]);
            }
        }
        try_one_change(space, (struct probe) {evaluator, &literals, NULL, *point, 0}, &usual, point);
        free(literals.items);
    }
    sort_by_distance(space, &witnesses, &usual);
    return witnesses;
}

void sp_neighbours_add(const struct sp_space * space, struct sp_evaluator * evaluator,
                       const struct sp_condition * condition, const struct sp_witness * witness,
                       struct sp_witnesses * all) {
    struct sp_witnesses neighbours = {0};
    SP_EACH_BIT(index, witness->point.given) {
        const struct sp_parameter * parameter = &space->parameters[index];
        sp_int value = witness->point.values[index];
        bool is_fixed = parameter->range.lo == parameter->range.hi;
        sp_int ends[] = {is_fixed ? sp_int_min(value, 1) : parameter->range.lo,
                         is_fixed ? sp_int_min(value + SCAN, INT64_MAX) : parameter->range.hi};
        for (size_t side = 0; side < 2 && !parameter->labels.count; side++) {
            struct probe probe = {evaluator, NULL, condition, witness->point, index};
            if (suits(&probe, approach(&probe, value, ends[side]))) {
                SP_PUSH(&neighbours, (struct sp_witness) {witness->region, probe.point, 0});
            }
        }
    }
    sort_by_distance(space, &neighbours, &witness->point);
    neighbours.count = neighbours.count < MAX_NEIGHBOURS ? neighbours.count : MAX_NEIGHBOURS;
    SP_PUSH_ALL(all, &neighbours);
    free(neighbours.items);
}

struct sp_witnesses sp_neighbours_find(const struct sp_exploration * exploration, const struct sp_task * task,
                                       struct sp_evaluator * evaluator, const struct sp_condition * condition,
                                       const struct sp_witnesses * remedies, const struct sp_witness * witness) {
    struct sp_witnesses neighbours = {0}, passed = {0};
    sp_neighbours_add(&exploration->space, evaluator, condition, witness, &neighbours);
    for (size_t i = remedies->count; i-- > 0;) {
        SP_PUSH(&neighbours, remedies->items[i]);
    }
    // That another operation or a profile's other architecture works helps nobody.
    const char * subject = sp_equal(task->subject, SP_OPERATION) || task->has_known_names
                               ? sp_subject_at(&exploration->space, task, &witness->point)
                               : NULL;
    for (size_t i = 0; i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        if (region->outcome == SP_OUTCOME_FINISHED && region->reached_graph && !region->has_faults &&
            (!subject || sp_equal(subject, sp_subject_at(&exploration->space, task, &region->point)))) {
            SP_PUSH(&passed, (struct sp_witness) {region, region->point, 0});
        }
    }
    sort_by_distance(&exploration->space, &passed, &witness->point);
    if (passed.count) {
        SP_PUSH(&neighbours, passed.items[0]);
    }
    free(passed.items);
    return neighbours;
}
