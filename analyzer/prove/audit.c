#include "analyzer/prove/audit.h"

#include "analyzer/prove/assignment.h"
#include "analyzer/run/replay.h"
#include "base/random.h"

#include <stdatomic.h>

enum { DRAWS_PER_POINT = 200 }; // most may be left out by sp_assume

struct sample {
    const struct sp_region * region;
    const char * point;
    struct sp_replayed run;
    struct sp_error error;
};

struct audit {
    const struct sp_exploration * exploration;
    struct sp_audit outcome;
    const struct sp_task * task;
    struct sp_evaluator evaluator;
    uint64_t seed;
    struct SP_LIST(struct sample) samples;
    struct sp_program native;
    atomic_size_t next;
};

// Half are at or next to an end of the region's own box. The rest are anywhere, and as often small as large.
static int64_t draw_number(uint64_t * seed, struct sp_interval whole, struct sp_interval own) {
    uint64_t way = sp_random(seed) % 4, width = (uint64_t) (whole.hi - whole.lo);
    sp_int value = way < 2 ? (way ? own.hi : own.lo) + sp_random_between(seed, -1, 1) : whole.lo;
    if (way >= 2 && width) {
        width >>= way == 2 ? 0 : sp_random(seed) % (uint64_t) (64 - __builtin_clzll(width));
        value += (uint64_t) sp_random_between(seed, 0, (int64_t) width);
    }
    return (int64_t) sp_int_max(whole.lo, sp_int_min(whole.hi, value));
}

// The region gives its setting, its choices, and bounds to aim at. One number in four stays as it was traced.
static struct sp_point draw_point(struct audit * audit, const struct sp_region * region) {
    const struct sp_space * space = &audit->exploration->space;
    struct sp_literals literals = sp_path_literals(region->path_condition);
    struct sp_interval box[SP_MAX_PARAMETERS];
    uint64_t bounded = sp_literals_box(space, &literals, box);
    struct sp_point point = region->point;
    free(literals.items);
    for (unsigned i = 0; i < space->n_parameters; i++) {
        const struct sp_parameter * parameter = &space->parameters[i];
        if (!(region->point.given >> i & 1) || (!parameter->labels.count && sp_random(&audit->seed) % 4)) {
            int64_t value = draw_number(&audit->seed, parameter->range, bounded >> i & 1 ? box[i] : parameter->range);
            point.values[i] = sp_parameter_nearest(
                parameter, sp_bindings_get(&audit->task->settings.items[region->setting], parameter->name), value);
            point.given |= 1ULL << i;
        }
    }
    return point;
}

enum membership { INSIDE, OUTSIDE, LEFT_OUT };

// The oldest constraint that fails decides. A term too large to evaluate leaves the point out too.
static enum membership membership_of(struct sp_evaluator * evaluator, const struct sp_constraint * path_condition) {
    enum membership membership = INSIDE;
    for (; path_condition; path_condition = path_condition->older) {
        if (!sp_evaluate_literal(evaluator, path_condition->literal)) {
            membership = path_condition->assumed || sp_evaluate(evaluator, path_condition->literal.term) == SP_INFINITY
                             ? LEFT_OUT
                             : OUTSIDE;
        }
    }
    return membership;
}

static void add_gap(struct audit * audit, const struct sp_region * region, const struct sp_constraint * path_condition,
                    struct sp_remark reason) {
    SP_PUSH(&audit->outcome.gaps, (struct sp_gap) {.setting = region->setting,
                                                   .path_condition = path_condition,
                                                   .reason = reason,
                                                   .group = region->group});
}

static const char * text_of(const struct audit * audit, const struct sp_region * region, struct sp_point point) {
    point.given = region->point.given;
    struct sp_assignment assignment = sp_assignment_of(&audit->exploration->space, audit->task, region, &point);
    return sp_point_text(&assignment);
}

static void add_sample(struct audit * audit, struct sample sample) {
    for (size_t i = 0; i < audit->samples.count; i++) {
        if (sp_equal(audit->samples.items[i].point, sample.point)) {
            return;
        }
    }
    SP_PUSH(&audit->samples, sample);
}

// False if the exploration has a hole.
static bool draw_sample(struct audit * audit) {
    const struct sp_exploration * exploration = audit->exploration;
    const struct sp_region * start = exploration->regions.items[sp_random(&audit->seed) % exploration->regions.count];
    struct sp_point point = draw_point(audit, start);
    bool is_accounted_for = false;
    sp_evaluator_move(&audit->evaluator, &point);
    for (size_t i = 0; !is_accounted_for && i < exploration->gaps.count; i++) {
        is_accounted_for = exploration->gaps.items[i].setting == start->setting &&
                           membership_of(&audit->evaluator, exploration->gaps.items[i].path_condition) != OUTSIDE;
    }
    for (size_t i = 0; !is_accounted_for && i < exploration->regions.count; i++) {
        const struct sp_region * region = exploration->regions.items[i];
        enum membership membership =
            region->setting == start->setting ? membership_of(&audit->evaluator, region->path_condition) : OUTSIDE;
        is_accounted_for = membership != OUTSIDE;
        if (membership == INSIDE && region->outcome != SP_OUTCOME_EXCLUDED && !region->has_faults) {
            add_sample(audit, (struct sample) {.region = region, .point = text_of(audit, region, point)});
        }
    }
    if (!is_accounted_for) {
        add_gap(audit, start, NULL, SP_REMARK(AUDIT_FINDS_HOLE, text_of(audit, start, point)));
    }
    return is_accounted_for;
}

static void * run_samples(void * context) {
    struct audit * audit = context;
    for (size_t i; (i = audit->next++) < audit->samples.count;) {
        struct sample * sample = &audit->samples.items[i];
        sp_progress("auditing %zu of %zu", i + 1, audit->samples.count);
        double seconds = sp_task_seconds(audit->task, SP_TRACE_SECONDS);
        sample->run = seconds > 0 ? sp_replay_ending(&audit->native, sample->point, seconds, &sample->error)
                                  : (struct sp_replayed) {.ending = SP_ENDING_UNSEEN};
    }
    return NULL;
}

struct sp_audit sp_audit(const struct sp_exploration * exploration, const struct sp_task * task,
                         const struct sp_recipe * recipe, struct sp_error * error) {
    static const char * const endings[] = {
        [SP_ENDING_PASSES] = "passes", [SP_ENDING_REFUSES] = "is refused", [SP_ENDING_FAILS] = "fails"};
    struct audit audit = {.exploration = exploration, .task = task};
    sp_evaluator_init(&audit.evaluator, &exploration->space.terms);
    for (size_t draws = 0; exploration->regions.count && audit.samples.count < task->n_audits &&
                           draws < DRAWS_PER_POINT * task->n_audits && sp_task_seconds(task, 1) > 0 &&
                           draw_sample(&audit);) {
        draws++;
    }
    if (audit.samples.count && sp_task_build_native(task, recipe, &audit.native, error)) {
        sp_run_on_all_cores(run_samples, &audit);
    }
    for (const struct sample * sample = audit.samples.items;
         !error->message && sample < audit.samples.items + audit.samples.count; sample++) {
        enum sp_ending expected = sample->region->outcome == SP_OUTCOME_REFUSED ? SP_ENDING_REFUSES : SP_ENDING_PASSES;
        audit.outcome.n_points += sample->run.ending != SP_ENDING_UNSEEN;
        if (sample->error.message) {
            sp_fail(error, "%s", sample->error.message);
        } else if (sample->run.ending != SP_ENDING_UNSEEN && sample->run.ending != expected) {
            add_gap(&audit, sample->region, sample->region->path_condition,
                    SP_REMARK(AUDIT_DISAGREES, endings[sample->run.ending],
                              *sample->point ? sample->point : "the only point", endings[expected],
                              *sample->run.last_words ? sp_format(": %s", sample->run.last_words) : ""));
        }
    }
    free(audit.samples.items);
    return audit.outcome;
}
