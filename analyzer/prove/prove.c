#include "analyzer/prove/prove.h"

#include "analyzer/prove/audit.h"
#include "analyzer/prove/calls.h"
#include "analyzer/prove/certificate.h"
#include "analyzer/prove/findings.h"
#include "analyzer/prove/graphs.h"
#include "analyzer/prove/maps.h"
#include "analyzer/prove/scope.h"
#include "analyzer/prove/subjects.h"

#include <string.h>

static size_t count_regions(const struct sp_covering * covering, enum sp_outcome outcome) {
    size_t count = 0;
    for (size_t i = 0; i < covering->regions.count; i++) {
        count += covering->regions.items[i]->outcome == outcome;
    }
    return count;
}

static bool check_names(const struct sp_covering * covering, const struct sp_bindings * bindings,
                        struct sp_error * error) {
    struct sp_strings known = {0};
    for (unsigned i = 0; i < covering->space.n_parameters; i++) {
        sp_strings_add_once(&known, covering->space.parameters[i].name);
    }
    return sp_bindings_check(bindings, &known, "the harness asks for", error);
}

// A run that stopped early may not have asked for a parameter yet, so it takes one that finished to tell.
static bool check_parameters(const struct sp_covering * covering, const struct sp_task * task,
                             struct sp_error * error) {
    if (task->has_known_names || task->is_part || !count_regions(covering, SP_OUTCOME_FINISHED)) {
        return true;
    }
    bool known = check_names(covering, &task->defaults, error);
    for (size_t i = 0; known && i < task->settings.count; i++) {
        known = check_names(covering, &task->settings.items[i], error);
    }
    return known;
}

static bool check_something_was_proved(const struct sp_covering * covering, const struct sp_result * result,
                                       struct sp_error * error) {
    for (size_t i = 0; i < covering->regions.count; i++) {
        const struct sp_region * region = covering->regions.items[i];
        if (region->reached_graph && region->outcome != SP_OUTCOME_EXCLUDED) {
            return true;
        }
    }
    if (count_regions(covering, SP_OUTCOME_EXCLUDED) == covering->regions.count) {
        return sp_fail(error, "the assumptions contradict each other or the ranges: sp_assume leaves out every point");
    }
    if (!count_regions(covering, SP_OUTCOME_FINISHED)) {
        const struct sp_refusal * first = result->refusals.items;
        return sp_fail(error, "no point builds a graph: the harness refuses each one (status %d%s%s)", first->status,
                       *first->message ? ": " : "", first->message);
    }
    return sp_fail(
        error,
        "no point builds a graph: the harness never calls ggml_build_forward_expand, so there is nothing to prove");
}

// A label that only another path has would belong to no part.
static bool check_labels(const struct sp_space * space, const struct sp_task * task, struct sp_error * error) {
    for (const struct sp_parameter * next = space->parameters;
         task->labels && next < space->parameters + space->n_parameters; next++) {
        if (sp_equal(next->name, task->subject) &&
            !sp_equal(sp_strings_join(&next->labels, ","), sp_strings_join(task->labels, ","))) {
            return sp_fail(error, "'%s' has other labels on other paths, so the check cannot be split by it",
                           next->name);
        }
    }
    return true;
}

bool sp_prove(const struct sp_program * program, const struct sp_task * task, struct sp_result * result,
              struct sp_error * error) {
    double start = sp_seconds();
    struct sp_covering * covering = sp_allocate(1, sizeof *covering);
    bool covered = sp_cover(program, task, covering, error);
    result->cover_seconds = sp_seconds() - start;
    result->n_runs = covering->n_runs;
    result->n_regions = covering->regions.count;
    result->n_solver_calls = covering->n_solver_calls;
    struct sp_atlas atlas = {.program = program};
    if (!covered || !check_parameters(covering, task, error) || !check_labels(&covering->space, task, error) ||
        !sp_findings_make(covering, task, &atlas, result, error) ||
        !sp_audit(covering, task, program->recipe, &result->n_audited, error) ||
        (task->certificate && !sp_certificate_write(covering, task, error))) {
        return false;
    }
    sp_scope_describe(covering, task, &atlas, result);
    sp_subjects_describe(covering, task, result);
    sp_maps_add_all(covering, task, result);
    if (task->wants_calls) {
        sp_calls_describe(covering, &atlas, result);
    }
    return (task->is_part || result->findings.count || result->undecided.count ||
            check_something_was_proved(covering, result, error)) &&
           (!task->capture || sp_graphs_capture(program->recipe, task, covering, result, error));
}

bool sp_subject_labels(const struct sp_program * program, const struct sp_task * task, struct sp_strings * labels,
                       struct sp_error * error) {
    struct sp_runner runner;
    if (!sp_runner_open(&runner, program, error)) {
        return false;
    }
    const struct sp_record * record = runner.record;
    if (sp_trace_point(&runner, NULL, task, task->settings.items, &(struct sp_point) {0}, SP_TRACE_SECONDS, error) &&
        record->outcome == SP_OUTCOME_ERROR) {
        sp_fail(error, "%s", record->text + record->message);
    }
    // Every shard must find the same labels, or some would belong to none.
    if (record->outcome == SP_OUTCOME_LOST) {
        sp_fail(error, "the harness ended without a trace, so its architectures are not known");
    }
    for (const struct sp_recorded_parameter * next = record->parameters;
         next < record->parameters + record->n_parameters; next++) {
        const char * label = record->text + next->labels;
        for (uint32_t i = 0; sp_equal(record->text + next->name, task->subject) && i < next->n_labels;
             i++, label += strlen(label) + 1) {
            SP_PUSH(labels, sp_format("%s", label));
        }
    }
    sp_runner_close(&runner);
    return !error->message;
}
