#include "analyzer/plan/shapes.h"

#include "analyzer/build/omitted.h"
#include "analyzer/explain/drawing.h"
#include "analyzer/plan/check.h"
#include "analyzer/plan/plan.h"
#include "analyzer/prove/assignment.h"
#include "analyzer/source/cache.h"
#include "base/file.h"
#include "base/process.h"

static bool has_graph(const struct sp_record * record) {
    return record->outcome != SP_OUTCOME_LOST && record->outcome != SP_OUTCOME_EXCLUDED &&
           (record->n_scenes || record->crash.call);
}

static bool trace_usual_point(struct sp_runner * runner, const struct sp_task * task, struct sp_error * error) {
    const struct sp_record * record = runner->record;
    const char * reason = NULL;
    for (size_t i = 0; i < task->settings.count && sp_trace_point(runner, NULL, task, &task->settings.items[i],
                                                                  &(struct sp_point) {0}, SP_TRACE_SECONDS, error);
         i++) {
        if (record->outcome == SP_OUTCOME_ERROR) {
            return sp_fail(error, "%s", record->text + record->message);
        }
        if (has_graph(record)) {
            return true;
        }
        reason = reason && *reason ? reason
                 : record->message ? sp_format("%s", record->text + record->message)
                                   : sp_child_last_words(&runner->child);
    }
    return sp_fail(error, "the usual point builds no graph%s%s; choose another with --set",
                   reason && *reason ? ": " : "", reason ? reason : "");
}

// One run would take a misspelt name for one that it did not need.
static bool check_names(const struct sp_plan * plan, const struct sp_drawing * drawing, struct sp_error * error) {
    struct sp_strings known = {0};
    for (size_t i = 0; i < drawing->point.count; i++) {
        SP_PUSH(&known, drawing->point.items[i].name);
    }
    return plan->task.has_known_names || drawing->ending ||
           sp_bindings_check(plan->task.settings.items, &known, "the harness asks for", error);
}

static bool draw(const struct sp_plan * plan, bool folds, struct sp_drawing * drawing, struct sp_error * error) {
    struct sp_task task = plan->task;
    struct sp_program program;
    struct sp_runner runner;
    task.defaults = (struct sp_bindings) {0};
    for (size_t i = 0; !task.has_known_names && i < task.customary.count; i++) {
        if (sp_starts_with(task.customary.items[i].name, "n_")) { // its labels may not be this harness's
            SP_PUSH(&task.defaults, task.customary.items[i]);
        }
    }
    sp_bindings_overlay(&task.defaults, &plan->task.defaults);
    if (!sp_program_build(&plan->recipe, true, &program, error) || !sp_runner_open(&runner, &program, error)) {
        return false;
    }
    runner.wants_graph = true;
    if (trace_usual_point(&runner, &task, error)) {
        *drawing = sp_drawing_make(&runner, folds);
    }
    sp_runner_close(&runner);
    if (sp_omitted_was_needed(program.recipe)) {
        error->message = NULL;
        return draw(plan, folds, drawing, error);
    }
    return !error->message && check_names(plan, drawing, error);
}

static bool is_from(const struct sp_drawn_tensor * drawn, const char * file) {
    const char *path = sp_path_resolve(".", file), *ending = sp_format("/%s", file);
    bool found = false;
    for (size_t i = 0; i < drawn->trace.count; i++) {
        found |= sp_equal(drawn->trace.items[i].file, path) || sp_ends_with(drawn->trace.items[i].file, ending);
    }
    return found;
}

static bool has_name(const struct sp_drawing * drawing, const struct sp_drawn_tensor * drawn, const char * name) {
    const struct sp_strings * pattern = SP_STRINGS(sp_format("*%s*", name));
    bool found = sp_strings_match(pattern, drawn->tensor.name);
    for (size_t i = 0; i < drawn->operands.count; i++) {
        found |= sp_strings_match(pattern, drawing->tensors.items[drawn->operands.items[i]].tensor.name);
    }
    return found;
}

// A node keeps its operands, without which its line would say little.
static bool narrow(struct sp_drawing * drawing, struct sp_shapes_options options, struct sp_error * error) {
    bool has_any = false;
    for (struct sp_drawn_tensor * drawn = drawing->tensors.items;
         drawn < drawing->tensors.items + drawing->tensors.count; drawn++) {
        drawn->is_shown = drawn->is_node && (!options.file || is_from(drawn, options.file)) &&
                          (!options.tensor || has_name(drawing, drawn, options.tensor));
        has_any |= drawn->is_shown;
        for (size_t i = 0; drawn->is_shown && i < drawn->operands.count; i++) {
            drawing->tensors.items[drawn->operands.items[i]].is_shown = true;
        }
    }
    return has_any || sp_fail(error, "the graph has no node%s%s%s%s", options.file ? " from " : "",
                              options.file ? options.file : "", options.tensor ? " with a tensor named " : "",
                              options.tensor ? options.tensor : "");
}

// A helper's line is marked only for the caller that the finding names.
static void mark(struct sp_drawn_tensor * drawn, const struct sp_finding * finding) {
    bool has_headline = false;
    for (size_t i = 0; i < drawn->trace.count; i++) {
        has_headline |= sp_place_compare(drawn->trace.items[i], sp_headline_of(finding)) == 0;
    }
    if (has_headline && sp_place_compare(drawn->tensor.made_at, finding->place) == 0 &&
        drawn->tensor.made_at.column == finding->place.column) {
        sp_strings_add_once(&drawn->rules, finding->rule);
    }
}

static bool add_findings(const struct sp_request * request, struct sp_drawing * drawing, struct sp_error * error) {
    struct sp_request unaudited = *request;
    unaudited.n_audits = &(size_t) {0};
    struct sp_result result = sp_check(&unaudited);
    drawing->findings = result.findings;
    for (size_t i = 0; i < drawing->tensors.count * result.findings.count; i++) {
        mark(&drawing->tensors.items[i / result.findings.count], &result.findings.items[i % result.findings.count]);
    }
    return result.verdict != SP_ERROR || sp_fail(error, "%s", result.error);
}

// A tensor that is asked for by its name may lie in any layer.
bool sp_shapes(const struct sp_request * request, struct sp_shapes_options options, struct sp_drawing * drawing,
               struct sp_error * error) {
    const char * cache = sp_cache_open(error);
    struct sp_plan plan;
    if (!cache || !sp_plan_make(request, cache, &plan, error)) {
        return false;
    }
    struct sp_scope scope = sp_plan_choose_rules(&plan);
    sp_plan_omit_others(&plan, &(struct sp_strings) {0}, &scope);
    bool is_drawn = draw(&plan, !options.has_all_layers && !options.tensor, drawing, error);
    sp_progress("%s", "");
    if (!is_drawn) {
        return false;
    }
    drawing->title = plan.title;
    drawing->point = sp_assignment_unusual(&plan.task, &drawing->point);
    return narrow(drawing, options, error) && (!options.has_findings || add_findings(request, drawing, error));
}
