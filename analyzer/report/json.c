#include "analyzer/report/report.h"

#include "analyzer/report/coverage.h"
#include "base/file.h"
#include "base/json.h"

static json_t * with_place(const struct sp_result * result, struct sp_place place, json_t * object) {
    json_object_update_new(
        object, json_pack("{s:o, s:i, s:i, s:o}", "file",
                          sp_json_text(place.file ? sp_path_shorten(place.file, result->root) : NULL), "line",
                          place.line, "column", place.column, "function", sp_json_text(place.function)));
    return object;
}

static json_t * place_or_null(const struct sp_result * result, const struct sp_place * place) {
    return place && place->file ? with_place(result, *place, json_object()) : json_null();
}

static json_t * assignment(const struct sp_assignment * values) {
    json_t * object = json_object();
    for (size_t i = 0; i < values->count; i++) {
        struct sp_value value = values->items[i];
        json_object_set_new(object, json_string_value(sp_json_text(value.name)),
                            value.label ? sp_json_text(value.label) : json_integer(value.number));
    }
    return object;
}

static json_t * sizes(const struct sp_size * list, bool formulas) {
    json_t * array = json_array();
    for (size_t i = 0; i < SP_DIMS; i++) {
        json_array_append_new(array, formulas ? sp_json_text(list[i].formula) : json_integer(list[i].value));
    }
    return array;
}

static json_t * tensor(const struct sp_result * result, const struct sp_shown_tensor * t) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:I, s:{s:o, s:o, s:o}, s:o}", "role", sp_json_text(t->role),
                     "name", sp_json_text(t->name), "op", sp_json_text(t->op), "type", sp_json_text(t->type), "ne",
                     sizes(t->ne, false), "nb", sizes(t->nb, false), "view", t->is_view, "offset",
                     (json_int_t) t->offset.value, "formulas", "ne", sizes(t->ne, true), "nb", sizes(t->nb, true),
                     "offset", sp_json_text(t->offset.formula), "made_at", place_or_null(result, &t->made_at));
}

static json_t * finding(const struct sp_result * result, const struct sp_finding * f) {
    json_t *tensors = json_array(), *trace = json_array();
    for (size_t i = 0; i < f->tensors.count; i++) {
        json_array_append_new(tensors, tensor(result, &f->tensors.items[i]));
    }
    for (size_t i = 0; i < f->trace.count; i++) {
        json_array_append_new(trace, place_or_null(result, &f->trace.items[i]));
    }
    json_t * object = with_place(result, f->place,
                                 json_pack("{s:o, s:s, s:o}", "rule", sp_json_text(f->rule), "effect",
                                           sp_effect_name(f->effect), "message", sp_json_text(f->message)));
    json_object_update_new(object, json_pack("{s:o, s:o, s:o, s:b, s:o, s:o, s:o}", "condition",
                                             sp_json_text(f->condition), "witness", assignment(&f->witness),
                                             "works_with", f->works.count ? assignment(&f->works) : json_null(),
                                             "aborts", f->aborts, "tensors", tensors, "rounded_at",
                                             place_or_null(result, f->rounded_at.items), "trace", trace));
    json_object_update_new(object,
                           json_pack("{s:o, s:o, s:o}", "architectures", sp_json_texts(&f->subjects), "command",
                                     sp_json_text(f->command), "works_with_command", sp_json_text(f->working_command)));
    return object;
}

static json_t * setting(const struct sp_checked_setting * checked) {
    json_t *ranges = json_object(), *fixed = json_object();
    for (size_t i = 0; i < checked->ranges.count; i++) {
        const struct sp_range * range = &checked->ranges.items[i];
        json_object_set_new(range->is_fixed ? fixed : ranges, json_string_value(sp_json_text(range->name)),
                            sp_json_text(range->text));
    }
    return json_pack("{s:o, s:o, s:I, s:b}", "ranges", ranges, "fixed", fixed, "regions",
                     (json_int_t) checked->n_regions, "builds_graph", checked->reached_graph);
}

static json_t * subjects(const struct sp_result * result) {
    json_t * list = json_array();
    for (size_t i = 0; i < result->subjects.count; i++) {
        const struct sp_subject * s = &result->subjects.items[i];
        json_array_append_new(list, json_pack("{s:o, s:s, s:o, s:I}", "name", sp_json_text(s->name), "verdict",
                                              sp_verdict_name(s->verdict), "undecided", sp_json_text(s->undecided),
                                              "regions", (json_int_t) s->n_regions));
    }
    return list;
}

void sp_report_json(const struct sp_result * result, FILE * stream) {
    json_t *findings = json_array(), *undecided = json_array(), *refusals = json_array(), *settings = json_array();
    size_t n_refused = 0;
    for (size_t i = 0; i < result->findings.count; i++) {
        json_array_append_new(findings, finding(result, &result->findings.items[i]));
    }
    for (size_t i = 0; i < result->undecided.count; i++) {
        const struct sp_undecided * u = &result->undecided.items[i];
        json_array_append_new(undecided,
                              with_place(result, u->place,
                                         json_pack("{s:o, s:o, s:o}", "part", sp_json_text(u->part), "reason",
                                                   sp_json_text(u->reason), "hint", sp_json_text(u->hint))));
    }
    for (size_t i = 0; i < result->refusals.count; i++) {
        const struct sp_refusal * r = &result->refusals.items[i];
        json_array_append_new(refusals, json_pack("{s:i, s:o, s:I, s:o}", "status", r->status, "message",
                                                  sp_json_text(r->message), "regions", (json_int_t) r->n_regions,
                                                  "example", assignment(&r->example)));
        n_refused += r->n_regions;
    }
    for (size_t i = 0; i < result->settings.count; i++) {
        json_array_append_new(settings, setting(&result->settings.items[i]));
    }
    json_t * assertions = json_array();
    for (size_t i = 0; i < result->unknown_assertions.count; i++) {
        const struct sp_unknown_assertion * a = &result->unknown_assertions.items[i];
        json_array_append_new(
            assertions, with_place(result, a->place,
                                   json_pack("{s:o, s:o}", "op", sp_json_text(a->op), "text", sp_json_text(a->text))));
    }
    json_t * unchecked = json_pack(
        "{s:o, s:o, s:o, s:o}", "assertions", assertions, "kernels", sp_json_texts(&result->no_kernel_rules),
        "backends", sp_json_texts(&result->unchecked_backends), "no_contract", sp_json_texts(&result->no_contract));
    json_t * stats = json_pack("{s:I, s:I, s:I, s:I, s:f, s:f}", "runs", (json_int_t) result->n_runs, "regions",
                               (json_int_t) result->n_regions, "refused", (json_int_t) n_refused, "solver_calls",
                               (json_int_t) result->n_solver_calls, "build_seconds", result->build_seconds,
                               "cover_seconds", result->cover_seconds);
    json_t * report = json_pack("{s:i, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "schema", SP_REPORT_SCHEMA,
                                "verdict", sp_verdict_name(result->verdict), "error", sp_json_text(result->error),
                                "findings", findings, "undecided", undecided, "assumptions",
                                sp_json_texts(&result->assumptions), "refusals", refusals, "settings", settings,
                                "backends", sp_json_texts(&result->backends), "unchecked", unchecked, "stats", stats);
    json_object_set_new(unchecked, "other", sp_json_texts(&result->limits));
    json_object_update_new(report,
                           json_pack("{s:o, s:o, s:o, s:o}", "fallbacks", sp_json_texts(&result->fallbacks),
                                     "architectures", subjects(result), "resolved", sp_json_texts(&result->resolved),
                                     "coverage", result->has_coverage ? sp_coverage_json(result) : json_null()));
    json_dumpf(report, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    fputc('\n', stream);
    json_decref(report);
}
