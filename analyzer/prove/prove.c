#include "analyzer/prove/prove.h"

#include "analyzer/prove/calls.h"
#include "analyzer/prove/findings.h"
#include "analyzer/prove/graphs.h"
#include "analyzer/prove/scope.h"
#include "analyzer/prove/subjects.h"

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
    for (size_t i = 0; i < bindings->count; i++) {
        if (!sp_strings_contain(&known, bindings->items[i].name)) {
            return sp_fail(error, "unknown parameter '%s': the harness asks for %s", bindings->items[i].name,
                           known.count ? sp_strings_join(&known, ", ") : "none");
        }
    }
    return true;
}

// A run that stopped early may not have asked for a parameter yet, so it takes one that finished to tell.
static bool check_parameters(const struct sp_covering * covering, const struct sp_task * task,
                             struct sp_error * error) {
    if (task->has_known_names || !count_regions(covering, SP_OUTCOME_FINISHED)) {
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

bool sp_prove(const struct sp_recipe * recipe, const struct sp_task * task, struct sp_result * result,
              struct sp_error * error) {
    double start = sp_seconds();
    struct sp_program program;
    if (!sp_program_build(recipe, true, &program, error)) {
        return false;
    }
    result->build_seconds = sp_seconds() - start;
    struct sp_covering * covering = sp_allocate(1, sizeof *covering);
    bool covered = sp_cover(&program, task, covering, error);
    result->cover_seconds = sp_seconds() - start - result->build_seconds;
    result->n_runs = covering->n_runs;
    result->n_regions = covering->regions.count;
    result->n_solver_calls = covering->n_solver_calls;
    struct sp_atlas atlas = {.program = &program};
    if (!covered || !check_parameters(covering, task, error) ||
        !sp_findings_make(covering, task, &atlas, result, error)) {
        return false;
    }
    sp_scope_describe(covering, task, &atlas, result);
    sp_subjects_describe(covering, task, result);
    if (task->wants_calls) {
        sp_calls_describe(covering, &atlas, result);
    }
    result->verdict = result->findings.count ? SP_FAILED : result->undecided.count ? SP_UNKNOWN : SP_PROVED;
    return (result->verdict != SP_PROVED || check_something_was_proved(covering, result, error)) &&
           (!task->capture || sp_graphs_capture(recipe, task, covering, result, error));
}
