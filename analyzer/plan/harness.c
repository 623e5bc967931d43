#include "analyzer/plan/harness.h"

#include "analyzer/plan/assertions.h"
#include "analyzer/plan/coverage.h"
#include "analyzer/plan/parts.h"
#include "base/process.h"

static bool check_request(const struct sp_request * request, struct sp_error * error) {
    const char * splitter = request->changed       ? "--changed"
                            : request->shard.count ? "--shard"
                            : request->reuse       ? "--reuse"
                                                   : NULL;
    if (splitter && (request->capture || request->certificate)) {
        return sp_fail(error, "%s needs the whole check in one run, so %s does not apply",
                       request->capture ? "--capture" : "--certificate", splitter);
    }
    if (request->gate.writes_baseline && (request->changed || request->shard.count)) {
        return sp_fail(error, "--write-baseline needs every finding, which %s does not give%s", splitter,
                       request->changed ? "" : "; pass it to merge");
    }
    if (request->changed && request->shard.count) {
        return sp_fail(error,
                       "--changed and --shard do not go together; with --reuse, a shard skips what is unchanged");
    }
    return request->changed || request->budget <= 0 ||
           sp_fail(error, "--budget is for --changed; --timeout limits any other check");
}

// A model file's suppressions are used only by its own architectures.
static struct sp_strings files_fully_checked(const struct sp_plan * plan, const struct sp_gate * gate,
                                             const struct sp_selection * selection, const struct sp_result * result) {
    struct sp_strings files = {0}, checked = {0};
    for (size_t i = 0; i < result->subjects.count; i++) {
        sp_strings_extend(&checked, result->subjects.items[i].undecided ? &(struct sp_strings) {0}
                                                                        : SP_STRINGS(result->subjects.items[i].name));
    }
    for (size_t i = 0; i < gate->suppressions.all.count; i++) {
        const char * file = gate->suppressions.all.items[i].place.file;
        struct sp_strings subjects = {0};
        bool is_models = plan->model.profile && plan->model.profile->architectures_of &&
                         plan->model.profile->architectures_of(plan->root, file, &subjects);
        bool is_checked = plan->request->changed
                              ? sp_strings_contain(&selection->files, file) && (is_models || !result->left.count)
                              : true;
        for (size_t j = 0; !plan->request->shard.count && j < subjects.count; j++) {
            is_checked &= sp_strings_contain(&checked, subjects.items[j]);
        }
        if (is_checked) {
            SP_PUSH(&files, file);
        }
    }
    return files;
}

static bool prove(struct sp_plan * plan, const struct sp_selection * selection, struct sp_gate * gate,
                  struct sp_result * result, struct sp_error * error) {
    const struct sp_request * request = plan->request;
    struct sp_program program;
    double start = sp_seconds();
    plan->recipe.deadline = selection->is_shared && selection->budget > 0 ? start + selection->budget : 0;
    if (!sp_program_build(&plan->recipe, true, &program, error)) {
        SP_PUSH(&result->limits,
                "anything: the budget was spent on compiling, which the next run goes on with; all is left to CI");
        return !error->message;
    }
    result->build_seconds = sp_seconds() - start;
    plan->task.wants_points = sp_gate_wants_points(gate) || request->shard.count;
    plan->task.needs_description = sp_gate_judge;
    plan->task.context = gate;
    bool is_split = request->changed || request->reuse || request->shard.count;
    if (!sp_gate_read_suppressions(gate, &program.sources, error) ||
        !(is_split ? sp_prove_in_parts(plan, &program, selection, result, error)
                   : sp_prove(&program, &plan->task, result, error))) {
        return false;
    }
    struct sp_strings files = files_fully_checked(plan, gate, selection, result);
    sp_gate_warn_of_unused(gate, &files, false, result);
    sp_find_unknown_assertions(request->changed ? NULL : plan->recipe.ggml.folder, result);
    sp_model_plan_describe(&plan->model, result);
    return !request->coverage || sp_find_coverage(&plan->recipe, !plan->model.profile, result, error);
}

bool sp_check_harness(const struct sp_request * request, const char * cache, struct sp_result * result,
                      struct sp_error * error) {
    struct sp_plan plan = {.request = request, .recipe.cache = cache};
    struct sp_selection selection = {0};
    struct sp_gate gate;
    if (!check_request(request, error) || !sp_plan_make(&plan, result, error) ||
        (request->changed && !sp_selection_make(&plan, &selection, error))) {
        return false;
    }
    result->is_partial = request->changed != NULL;
    if (request->changed && !selection.files.count) {
        result->verdict = SP_PASSED;
        SP_PUSH(&result->limits, sp_format("anything: no file that the check reads differs from %s", request->changed));
        return true;
    }
    sp_plan_choose_rules(&plan, result);
    return sp_gate_open(&gate, request->gate, result, error) && prove(&plan, &selection, &gate, result, error) &&
           sp_gate_conclude(&gate, result, error);
}
