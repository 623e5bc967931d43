#include "analyzer/prove/findings.h"

#include "analyzer/prove/description.h"
#include "analyzer/prove/maps.h"
#include "analyzer/prove/points.h"
#include "analyzer/prove/subjects.h"
#include "analyzer/prove/witness.h"
#include "analyzer/trace/replay.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REPLAYS = 3, MAX_NEIGHBOURS = 12 };

#define CONDITION_SECONDS 5.0

struct group {
    const struct sp_fault * first;
    struct sp_place place;
    struct sp_occurrences occurrences;
};

struct groups SP_LIST(struct group);

struct inquiry {
    struct sp_covering * covering;
    const struct sp_task * task;
    struct sp_atlas * atlas;
    struct sp_searcher searcher;
    struct sp_runner runner;
    struct sp_program native;
    struct sp_error * error;
    bool has_tried; // to confirm a finding
};

// The first finding gets the time that the covering had, since a failure is the better answer than "unknown".
static double seconds_for_run(const struct inquiry * inquiry) {
    double least = inquiry->has_tried ? 0 : fmin(SP_TRACE_SECONDS, fmax(inquiry->task->timeout, 1));
    return fmax(least, sp_task_seconds(inquiry->task, SP_TRACE_SECONDS));
}

static const char * rule_of(const struct sp_fault * fault) {
    enum sp_rule death = fault->signal == SIGABRT  ? SP_RULE_ABORT
                         : fault->signal == SIGFPE ? SP_RULE_DIVISION
                                                   : SP_RULE_CRASH;
    return fault->rule ? fault->rule : sp_rules[death].id;
}

static int compare_places(struct sp_place a, struct sp_place b) {
    int order = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return order ? order : a.line - b.line;
}

static int compare_groups(const void * a, const void * b) {
    const struct group *x = a, *y = b;
    int order = compare_places(x->place, y->place);
    order = order ? order : strcmp(rule_of(x->first), rule_of(y->first));
    return order ? order : x->first->signal - y->first->signal;
}

static struct groups group_faults(const struct sp_covering * covering, struct sp_atlas * atlas) {
    struct groups groups = {0};
    for (size_t i = 0; i < covering->faults.count; i++) {
        sp_atlas_want(atlas, &covering->faults.items[i].stack);
    }
    for (size_t i = 0; i < covering->faults.count; i++) {
        const struct sp_fault * fault = &covering->faults.items[i];
        struct group group = {fault, sp_atlas_place(atlas, &fault->stack), {0}};
        size_t at = 0;
        while (at < groups.count && compare_groups(&groups.items[at], &group) != 0) {
            at++;
        }
        if (at == groups.count) {
            SP_PUSH(&groups, group);
        }
        for (size_t j = 0; j < fault->occurrences.count; j++) {
            SP_PUSH(&groups.items[at].occurrences, fault->occurrences.items[j]);
        }
    }
    SP_SORT(&groups, compare_groups);
    return groups;
}

static bool assigns(const struct sp_assignment * assignment, const char * name) {
    for (size_t i = 0; i < assignment->count; i++) {
        if (sp_equal(assignment->items[i].name, name)) {
            return true;
        }
    }
    return false;
}

static struct sp_value value_of(const struct sp_parameter * parameter, int64_t value) {
    return (struct sp_value) {parameter->name, parameter->labels.count ? parameter->labels.items[value] : NULL, value};
}

struct sp_assignment sp_assignment_of(const struct sp_space * space, const struct sp_task * task,
                                      const struct sp_region * region, const struct sp_point * point) {
    const struct sp_bindings * setting = &task->settings.items[region->setting];
    struct sp_assignment assignment = {0};
    SP_EACH_BIT(index, point->given) {
        SP_PUSH(&assignment, value_of(&space->parameters[index], point->values[index]));
    }
    if (task->has_known_names) { // the others belong to another stage
        return assignment;
    }
    for (unsigned i = 0; i < space->n_parameters; i++) {
        const struct sp_parameter * parameter = &space->parameters[i];
        if (!assigns(&assignment, parameter->name)) {
            SP_PUSH(&assignment,
                    value_of(parameter, sp_parameter_nearest(parameter, sp_bindings_get(setting, parameter->name),
                                                             parameter->usual)));
        }
    }
    // Those that only code behind the failure would have asked for.
    for (size_t i = 0; i < setting->count; i++) {
        char * end = NULL;
        struct sp_value value = {setting->items[i].name, NULL, strtoll(setting->items[i].text, &end, 10)};
        value.label = end == setting->items[i].text ? sp_format("%.*s", (int) strcspn(end, ","), end) : NULL;
        if (!assigns(&assignment, value.name)) {
            SP_PUSH(&assignment, value);
        }
    }
    return assignment;
}

static const struct sp_bindings * setting_of(const struct inquiry * inquiry, const struct sp_witness * witness) {
    return &inquiry->task->settings.items[witness->region->setting];
}

const char * sp_point_text(const struct sp_assignment * point) {
    struct sp_strings entries = {0};
    for (size_t i = 0; i < point->count; i++) {
        struct sp_value value = point->items[i];
        SP_PUSH(&entries, value.label ? sp_format("%s=%s", value.name, value.label)
                                      : sp_format("%s=%" PRId64, value.name, value.number));
    }
    return sp_strings_join(&entries, ",");
}

static bool happens_natively(struct inquiry * inquiry, const struct sp_fault * fault,
                             const struct sp_assignment * witness) {
    bool happened = false;
    return (inquiry->native.path ||
            sp_task_build_native(inquiry->task, inquiry->atlas->program->recipe, &inquiry->native, inquiry->error)) &&
           sp_replay(&inquiry->native, sp_point_text(witness), fault->signal ? NULL : fault->rule,
                     fault->rule ? (struct sp_overrun) {0} : inquiry->runner.record->overrun, seconds_for_run(inquiry),
                     &happened, inquiry->error) &&
           happened;
}

// Traces the witness itself, so that every number shown belongs to it. False if the fault does not show there.
static bool describe(struct inquiry * inquiry, const struct group * group, const struct sp_witness * witness,
                     struct sp_finding * finding) {
    const struct sp_record * record = inquiry->runner.record;
    if (!sp_trace_point(&inquiry->runner, &inquiry->covering->space, inquiry->task, setting_of(inquiry, witness),
                        &witness->point, seconds_for_run(inquiry), inquiry->error) ||
        record->outcome == SP_OUTCOME_LOST) {
        return false;
    }
    if (!group->first->rule) {
        finding->message = sp_runner_describe_crash(&inquiry->runner);
        sp_describe_crash(&inquiry->covering->space, inquiry->atlas, record, finding);
        return record->outcome == SP_OUTCOME_CRASHED;
    }
    for (uint32_t i = 0; i < record->n_breaches; i++) {
        const struct sp_recorded_breach * breach = &record->breaches[i];
        if (sp_equal(record->text + breach->rule, group->first->rule) &&
            compare_places(sp_atlas_place(inquiry->atlas, &breach->stack), group->place) == 0) {
            sp_describe_breach(&inquiry->covering->space, inquiry->atlas, record, breach, finding);
            return true;
        }
    }
    return false;
}

static struct sp_assignment find_what_works(struct inquiry * inquiry, const struct sp_condition * condition,
                                            const struct sp_witness * witness) {
    const struct sp_space * space = &inquiry->covering->space;
    const struct sp_record * record = inquiry->runner.record;
    struct sp_witnesses neighbours =
        sp_neighbours_find(inquiry->covering, &inquiry->searcher.evaluator, condition, witness);
    for (size_t i = 0; i < neighbours.count && seconds_for_run(inquiry) > 0;
         i = i + 1 == MAX_NEIGHBOURS && i + 1 < neighbours.count ? neighbours.count - 1 : i + 1) {
        const struct sp_point * point = &neighbours.items[i].point;
        struct sp_bindings ranges = {0};
        struct sp_assignment changes = {0};
        sp_bindings_overlay(&ranges, setting_of(inquiry, &neighbours.items[i]));
        SP_EACH_BIT(index, point->given) {
            const struct sp_parameter * parameter = &space->parameters[index];
            if (!(witness->point.given >> index & 1) || point->values[index] != witness->point.values[index]) {
                SP_PUSH(&changes, value_of(parameter, point->values[index]));
                if (sp_bindings_get(&ranges, parameter->name)) {
                    sp_bindings_set(&ranges, parameter->name, sp_value_text(parameter, point->values[index]));
                }
            }
        }
        if (sp_trace_point(&inquiry->runner, space, inquiry->task, &ranges, point, seconds_for_run(inquiry),
                           inquiry->error) &&
            record->outcome == SP_OUTCOME_FINISHED && record->reached_graph && !record->n_breaches) {
            return changes;
        }
    }
    return (struct sp_assignment) {0};
}

static struct sp_finding sketch_of(const struct inquiry * inquiry, const struct group * group) {
    const struct sp_space * space = &inquiry->covering->space;
    const struct sp_region * first = group->occurrences.items->region;
    struct sp_finding sketch = {.rule = rule_of(group->first),
                                .message = group->first->message,
                                .effect = group->first->effect,
                                .place = group->place,
                                .aborts = group->first->signal != 0,
                                .witness = sp_assignment_of(space, inquiry->task, first, &first->point),
                                .points = inquiry->task->wants_points ? json_array() : NULL,
                                .is_sketch = true};
    for (size_t i = 0; i < group->occurrences.count; i++) {
        const struct sp_region * region = group->occurrences.items[i].region;
        const char * subject = sp_subject_at(space, inquiry->task, &region->point);
        if (subject) {
            sp_strings_add_once(&sketch.subjects, subject);
        }
        if (sketch.points) {
            json_array_append_new(sketch.points, sp_piece_of_region(inquiry->covering, region));
        }
    }
    sp_strings_sort(&sketch.subjects);
    return sketch;
}

static void investigate(struct inquiry * inquiry, const struct group * group, struct sp_result * result) {
    struct sp_covering * covering = inquiry->covering;
    struct sp_finding sketch = sketch_of(inquiry, group);
    if (inquiry->task->needs_description && !inquiry->task->needs_description(&sketch, inquiry->task->context)) {
        SP_PUSH(&result->findings, sketch);
        return;
    }
    struct sp_witnesses witnesses =
        sp_witnesses_find(&covering->space, &inquiry->searcher.evaluator, &group->occurrences,
                          sp_seconds() + sp_task_seconds(inquiry->task, INFINITY) / 4);
    for (size_t i = 0;
         i < witnesses.count && i < MAX_REPLAYS && seconds_for_run(inquiry) > 0 && !inquiry->error->message; i++) {
        const struct sp_witness * witness = &witnesses.items[i];
        struct sp_finding finding = sketch;
        finding.is_sketch = false;
        finding.witness = sp_assignment_of(&covering->space, inquiry->task, witness->region, &witness->point);
        bool is_confirmed =
            describe(inquiry, group, witness, &finding) && happens_natively(inquiry, group->first, &finding.witness);
        inquiry->has_tried = true;
        if (is_confirmed) {
            sp_progress("describing %s", finding.rule);
            struct sp_literals focus = sp_subject_focus(covering, inquiry->task, &witness->point);
            inquiry->searcher.deadline =
                sp_seconds() + fmin(CONDITION_SECONDS, sp_task_seconds(inquiry->task, INFINITY) / 2);
            struct sp_condition condition =
                sp_condition_find(covering, &inquiry->searcher, &group->occurrences, &focus);
            finding.condition = sp_condition_text(&covering->space, &condition);
            finding.works = find_what_works(inquiry, &condition, witness);
            sp_map_add(covering, inquiry->task, witness->region, &finding, result);
            SP_PUSH(&result->findings, finding);
            return;
        }
    }
    const char * reason = sp_format("a traced run failed [%s], and %s", rule_of(group->first),
                                    seconds_for_run(inquiry) > 0 ? "a native run of the same point did not"
                                                                 : "no time was left to confirm that");
    for (size_t i = 0; i < group->occurrences.count; i++) {
        const struct sp_region * region = group->occurrences.items[i].region;
        SP_PUSH(&covering->gaps, (struct sp_gap) {region->setting, region->constraints, reason, NULL,
                                                  group->first->stack, region->group});
    }
}

static void set_usual_values(struct sp_space * space, const struct sp_task * task) {
    for (unsigned i = 0; i < space->n_parameters; i++) {
        struct sp_parameter * parameter = &space->parameters[i];
        const char * usual = sp_bindings_get(&task->defaults, parameter->name);
        parameter->usual = sp_parameter_nearest(
            parameter, usual ? usual : sp_bindings_get(&task->customary, parameter->name), INT64_MIN);
    }
}

bool sp_findings_make(struct sp_covering * covering, const struct sp_task * task, struct sp_atlas * atlas,
                      struct sp_result * result, struct sp_error * error) {
    struct inquiry inquiry = {.covering = covering, .task = task, .atlas = atlas, .error = error};
    set_usual_values(&covering->space, task);
    if (!covering->faults.count || !sp_runner_open(&inquiry.runner, atlas->program, error)) {
        return !error->message;
    }
    sp_searcher_init(&inquiry.searcher, &covering->space, &covering->conflicts, 0);
    struct groups groups = group_faults(covering, atlas);
    for (size_t i = 0; i < groups.count; i++) {
        investigate(&inquiry, &groups.items[i], result);
    }
    sp_runner_close(&inquiry.runner);
    sp_solver_close(&inquiry.searcher.solver);
    return !error->message;
}
