#include "analyzer/plan/harness.h"

#include <math.h>

#include "analyzer/gate/merge.h"
#include "analyzer/plan/assertions.h"
#include "analyzer/plan/coverage.h"
#include "analyzer/plan/drafts.h"
#include "analyzer/plan/parts.h"
#include "analyzer/plan/reads.h"
#include "analyzer/plan/stamp.h"
#include "analyzer/trace/dependencies.h"
#include "base/process.h"

#define LEAST_OVERTIME 2.0 // after the covering, to confirm and describe what it found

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

// The check of one variant.
struct pass {
    struct sp_plan plan;
    struct sp_selection selection;
    struct sp_program program; // with no path if there is nothing to check
    const struct pass * twin;  // an earlier one with the same program; may be NULL
    struct sp_dependencies dependencies;
    struct sp_result result;
};

struct passes SP_LIST(struct pass);

// `changed` gets the files that make some variant worth checking.
static bool plan_passes(const struct sp_plan * plan, struct passes * passes, struct sp_selection * changed,
                        struct sp_error * error) {
    const char * revision = plan->request->changed;
    struct sp_edits edits = {0};
    if (revision && !sp_edits_read(plan->root, revision, &edits, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->variants.count && !error->message; i++) {
        struct pass pass = {0};
        if (sp_plan_vary(plan, i, &pass.plan, error) &&
            (!revision ||
             (sp_selection_make(&pass.plan, &edits, &pass.selection, error) && pass.selection.files.count))) {
            SP_PUSH(passes, pass);
            sp_strings_extend(&changed->files, &pass.selection.files);
        }
    }
    return !error->message;
}

// Returns the number of different programs.
static size_t build(struct passes * passes, const struct sp_result * start, struct sp_strings * sources,
                    struct sp_error * error) {
    size_t count = 0;
    for (struct pass * pass = passes->items; pass < passes->items + passes->count; pass++) {
        double began = sp_seconds();
        pass->result = *start;
        sp_plan_choose_rules(&pass->plan, &pass->result);
        if (!sp_program_build(&pass->plan.recipe, true, &pass->program, error)) {
            return 0;
        }
        pass->result.build_seconds = sp_seconds() - began;
        for (const struct pass * earlier = passes->items; earlier < pass && !pass->twin; earlier++) {
            pass->twin = sp_equal(earlier->program.path, pass->program.path) ? earlier : NULL;
        }
        for (size_t i = 0; i < pass->program.inputs.sources.count; i++) {
            sp_strings_add_once(sources, pass->program.inputs.sources.items[i]);
        }
        count += !pass->twin;
    }
    return count;
}

static bool prove(struct pass * pass, size_t n_programs, const struct sp_drafts * drafts, struct sp_gate * gate,
                  struct sp_error * error) {
    const struct sp_request * request = pass->plan.request;
    struct sp_task * task = &pass->plan.task;
    task->timeout /= (double) n_programs;
    task->deadline = &gate->deadline;
    task->capture = drafts->capture;
    task->certificate = drafts->certificate;
    task->dependencies = &pass->dependencies;
    task->wants_points = sp_gate_wants_points(gate) || request->shard.count;
    task->needs_description = sp_gate_judge;
    task->context = gate;
    return request->changed || request->reuse || request->shard.count
               ? sp_prove_in_parts(&pass->plan, &pass->program, &pass->selection, &pass->result, error)
               : sp_prove(&pass->program, task, &pass->result, error);
}

static bool is_in_every_program(const struct passes * passes, const struct sp_finding * finding) {
    bool is_everywhere = true;
    for (const struct pass * pass = passes->items; pass < passes->items + passes->count; pass++) {
        bool is_here = pass->twin;
        for (size_t i = 0; i < pass->result.findings.count; i++) {
            is_here |= sp_equal(pass->result.findings.items[i].fingerprint, finding->fingerprint);
        }
        is_everywhere &= is_here;
    }
    return is_everywhere;
}

static struct sp_result merged(const struct passes * passes) {
    for (const struct pass * pass = passes->items; pass < passes->items + passes->count; pass++) {
        for (size_t i = 0; i < pass->result.findings.count; i++) {
            struct sp_finding * finding = &pass->result.findings.items[i];
            if (finding->condition && !is_in_every_program(passes, finding)) {
                finding->condition =
                    sp_format("for %s: %s", pass->plan.variants.items[pass->plan.variant].name, finding->condition);
            }
        }
    }
    struct sp_result whole = passes->items->result;
    for (const struct pass * pass = passes->items + 1; pass < passes->items + passes->count; pass++) {
        if (!pass->twin) {
            sp_result_merge(&whole, &pass->result);
            sp_strings_add_once(&whole.limits, "files that are compiled in several ways, in other combinations than "
                                               "those with the most similar flags");
            whole.shard.question =
                whole.shard.count ? sp_format("%s%s", whole.shard.question, pass->result.shard.question) : NULL;
        }
    }
    return whole;
}

// For the next --changed.
static void remember(const struct pass * pass, const struct sp_result * result) {
    const struct pass * ran = pass->twin ? pass->twin : pass;
    sp_reads_remember(&pass->plan, &ran->dependencies.reads);
    json_t * stamp = sp_stamp_take(&pass->plan, &pass->program.inputs);
    if (!ran->dependencies.is_incomplete && !result->undecided.count && !result->shard.count) {
        sp_stamp_note_run(&pass->plan, stamp);
    }
    if ((result->verdict == SP_PROVED || result->verdict == SP_PASSED) && !result->shard.count) {
        sp_stamp_store(&pass->plan, stamp);
    }
    json_decref(stamp);
}

static bool check(const struct sp_plan * plan, const struct sp_drafts * drafts, struct sp_result * result,
                  struct sp_error * error) {
    const struct sp_request * request = plan->request;
    struct passes passes = {0};
    struct sp_selection changed = {0};
    struct sp_strings sources = {0};
    struct sp_gate gate;
    result->is_partial = request->changed != NULL;
    if (!plan_passes(plan, &passes, &changed, error)) {
        return false;
    }
    if (!passes.count) {
        result->verdict = SP_PASSED;
        SP_PUSH(&result->limits, sp_format("anything: no file that the check reads differs from %s", request->changed));
        return true;
    }
    size_t n_programs = sp_gate_open(&gate, request->gate, result, error) ? build(&passes, result, &sources, error) : 0;
    bool done = n_programs && sp_gate_read_suppressions(&gate, &sources, error);
    gate.deadline = sp_seconds() + plan->task.timeout + fmax(LEAST_OVERTIME, plan->task.timeout / 4);
    for (size_t i = 0; done && i < passes.count; i++) {
        done = passes.items[i].twin || prove(&passes.items[i], n_programs, drafts, &gate, error);
    }
    if (done) {
        *result = merged(&passes);
        struct sp_strings files = files_fully_checked(plan, &gate, &changed, result);
        sp_gate_warn_of_unused(&gate, &files, false, result);
        sp_find_unknown_assertions(request->changed ? NULL : plan->recipe.ggml.folder, result);
        sp_model_plan_describe(&plan->model, result);
        done = (!request->coverage || sp_find_coverage(&plan->recipe, !plan->model.profile, result, error)) &&
               sp_gate_conclude(&gate, result, error);
    }
    for (size_t i = 0; done && i < passes.count; i++) {
        remember(&passes.items[i], result);
    }
    return done;
}

bool sp_check_harness(const struct sp_request * request, const char * cache, struct sp_result * result,
                      struct sp_error * error) {
    struct sp_plan plan = {.request = request, .recipe.cache = cache};
    struct sp_drafts drafts;
    if (!check_request(request, error) || !sp_drafts_open(request, cache, &drafts, error)) {
        return false;
    }
    bool checked = sp_plan_make(&plan, result, error) && check(&plan, &drafts, result, error);
    return sp_drafts_close(request, &drafts, error) && checked;
}
