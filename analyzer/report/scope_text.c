#include "analyzer/report/scope_text.h"

#include "analyzer/report/report.h"
#include "analyzer/report/terminal.h"
#include "analyzer/report/wording.h"
#include "analyzer/result/points.h"

enum { FEW_SETTINGS = 6 };

static size_t count_settings(const struct sp_result * result, const char * name, const char * text) {
    size_t count = 0;
    for (size_t i = 0; i < result->scope.settings.count; i++) {
        for (size_t j = 0; j < result->scope.settings.items[i].ranges.count; j++) {
            const struct sp_range * other = &result->scope.settings.items[i].ranges.items[j];
            count += sp_equal(other->name, name) && (!text || sp_equal(other->text, text));
        }
    }
    return count;
}

static void put_ranges(FILE * stream, const struct sp_result * result) {
    struct sp_strings shared[2] = {{0}}, usual = {0}, rows = {0};
    size_t n_building = 0; // a setting that builds no graph may stop before it asks for a parameter
    for (size_t i = 0; i < result->scope.settings.count; i++) {
        n_building += result->scope.settings.items[i].reached_graph;
    }
    for (size_t i = 0; i < result->scope.settings.count; i++) {
        const struct sp_checked_setting * setting = &result->scope.settings.items[i];
        struct sp_strings own = {0};
        for (size_t j = 0; j < setting->ranges.count; j++) {
            const struct sp_range * range = &setting->ranges.items[j];
            size_t count = count_settings(result, range->name, range->text),
                   asked = count_settings(result, range->name, NULL);
            bool is_usual = result->scope.settings.count > FEW_SETTINGS && count > 1 && 2 * count > asked;
            sp_strings_add_once(count == asked && count >= n_building ? &shared[range->is_fixed]
                                : is_usual                            ? &usual
                                                                      : &own,
                                sp_format("%s=%s", range->name, range->text));
        }
        if (own.count || result->scope.settings.count > FEW_SETTINGS) {
            SP_PUSH(&rows, sp_format("%s%s", own.count ? sp_strings_join(&own, " ") : "(as below)",
                                     setting->reached_graph ? "" : " (builds no graph)"));
        }
    }
    for (size_t fixed = 0; fixed < 2; fixed++) {
        if (shared[fixed].count) {
            sp_put_wrapped(stream, fixed ? "held fixed" : "ranges", sp_strings_join(&shared[fixed], " "));
        }
    }
    for (size_t i = 0; i < rows.count; i++) {
        sp_put_wrapped(stream, i ? "" : "settings", rows.items[i]);
    }
    if (usual.count) {
        sp_put_wrapped(stream, "unless said", sp_strings_join(&usual, " "));
    }
}

static void put_list(FILE * stream, const char * label, const char * introduction, const struct sp_strings * list) {
    if (list->count) {
        sp_put_wrapped(stream, label, sp_format("%s%s", introduction, sp_strings_join(list, ", ")));
    }
}

static void put_subjects(FILE * stream, const struct sp_result * result) {
    struct sp_strings names[SP_N_VERDICTS] = {{0}};
    for (size_t i = 0;
         (result->scope.subjects.count > 1 || result->title.is_partial) && i < result->scope.subjects.count; i++) {
        const struct sp_subject * subject = &result->scope.subjects.items[i];
        SP_PUSH(&names[subject->verdict], subject->name);
        if (subject->undecided.kind && subject->verdict != SP_UNKNOWN) {
            SP_PUSH(&names[SP_UNKNOWN], subject->name);
        }
    }
    for (enum sp_verdict verdict = SP_PROVED; verdict < SP_N_VERDICTS; verdict++) {
        if (names[verdict].count) {
            sp_put_wrapped(stream, verdict == SP_UNKNOWN ? "undecided" : sp_verdict_name(verdict),
                           sp_subjects_text(result, &names[verdict]));
        }
    }
}

static bool any_aborts(const struct sp_findings * findings) {
    bool aborts = false;
    for (size_t i = 0; i < findings->count; i++) {
        aborts |= findings->items[i].aborts;
    }
    return aborts;
}

static void put_untraced(FILE * stream, const struct sp_result * result) {
    for (size_t i = 0; i < result->scope.kernels.untraced.count; i++) {
        const struct sp_untraced * untraced = &result->scope.kernels.untraced.items[i];
        sp_put_wrapped(stream, i ? "" : "rules only",
                       sp_format("%s%s%s: %s%s%s", untraced->op, untraced->backend ? " on " : "",
                                 untraced->backend ? untraced->backend : "", sp_remark_text(result, untraced->reason),
                                 untraced->place.file ? ", at " : "",
                                 untraced->place.file ? sp_place_text(result, untraced->place) : ""));
    }
}

// False if the rest would bury the finding, as before a commit.
static bool put_parts(FILE * stream, const struct sp_result * result) {
    struct sp_strings limits = sp_remarks_text(result, &result->scope.limits);
    if (result->scope.left.count) {
        sp_put_wrapped(stream, "left to CI", sp_subjects_text(result, &result->scope.left));
    }
    if (result->stats.n_reused) {
        sp_put_row(stream, "reused",
                   sp_format("%zu of %s, whose code is unchanged", result->stats.n_reused,
                             sp_counted(result->stats.n_parts, "part")));
    }
    if (result->title.is_partial) {
        put_list(stream, "not checked", "", &limits);
    }
    return !result->title.is_partial;
}

// Each number as the first setting has it that lets it vary, and each choice with all its labels.
static const char * ranges_text(const struct sp_scope * scope) {
    struct sp_strings names = {0}, parts = {0};
    for (size_t i = 0; i < 2 * scope->settings.count; i++) {
        const struct sp_checked_setting * setting = &scope->settings.items[i % scope->settings.count];
        bool wants_fixed = i >= scope->settings.count;
        for (const struct sp_range * range = setting->ranges.items;
             range < setting->ranges.items + setting->ranges.count; range++) {
            if (range->is_fixed == wants_fixed && (!wants_fixed || scope->settings.count == 1) &&
                !sp_strings_contain(&names, range->name) &&
                !(scope->subjects.count &&
                  sp_strings_contain(SP_STRINGS(SP_SUBJECT, SP_OPERATION, SP_PROJECTOR), range->name))) {
                SP_PUSH(&names, range->name);
                SP_PUSH(&parts, sp_format("%s=%s", range->name, range->text));
            }
        }
    }
    const char * text = sp_strings_join(&parts, " ");
    return scope->settings.count > 1
               ? sp_format("%zu settings%s%s", scope->settings.count, *text ? ", within " : "", text)
               : text;
}

static const char * counts_text(const struct sp_result * result) {
    const struct sp_scope * scope = &result->scope;
    size_t n_unchecked = sp_unknown_operations(result).count + scope->kernels.untraced.count +
                         scope->kernels.unchecked_backends.count + scope->limits.count +
                         scope->kernels.no_contract.count +
                         (any_aborts(&result->findings) || any_aborts(&result->accepted));
    return sp_format("%zu assumed, %zu not checked%s; --verbose lists them",
                     sp_remarks_text(result, &scope->assumptions).count, n_unchecked,
                     scope->kernels.unchecked_backends.count
                         ? sp_format(", among them %s", sp_strings_join(&scope->kernels.unchecked_backends, ", "))
                         : "");
}

void sp_scope_print(const struct sp_result * result, FILE * stream) {
    const struct sp_scope * scope = &result->scope;
    if (result->verdict != SP_PROVED && scope->subjects.count > 1) {
        put_subjects(stream, result);
    }
    if ((result->verdict != SP_PROVED && !put_parts(stream, result)) || scope->files.count) {
        return;
    }
    const char * ranges = ranges_text(scope);
    if (*ranges) {
        sp_put_clipped(stream, "ranges", ranges);
    }
    const struct sp_strings * backends =
        scope->kernels.backends.count ? &scope->kernels.backends : &scope->kernels.traced;
    sp_put_clipped(stream, "backends",
                   sp_format("%s%s", sp_strings_join(backends, ", "),
                             scope->kernels.traced.count ? ", from the source in the tree" : ""));
    if (scope->refusals.count) {
        const struct sp_refusal * first = scope->refusals.items;
        sp_put_clipped(stream, "refused",
                       sp_format("some points, by the program itself: %s",
                                 *first->message ? first->message : sp_format("status %d", first->status)));
    }
    sp_put_row(stream, "caveats", counts_text(result));
}

void sp_scope_print_in_full(const struct sp_result * result, FILE * stream) {
    struct sp_strings kernels = sp_unknown_operations(result),
                      assumptions = sp_remarks_text(result, &result->scope.assumptions),
                      limits = sp_remarks_text(result, &result->scope.limits);
    put_subjects(stream, result);
    if (!put_parts(stream, result)) {
        return;
    }
    if (result->scope.resolved.count) {
        sp_put_wrapped(stream, "resolved", sp_strings_join(&result->scope.resolved, " "));
    }
    put_ranges(stream, result);
    if (result->stats.n_audited) {
        sp_put_row(stream, "audited", sp_format("%s, by native runs", sp_counted(result->stats.n_audited, "point")));
    }
    put_list(stream, "rules for", "", &result->scope.kernels.backends);
    put_list(stream, "traced", "the host code of ", &result->scope.kernels.traced);
    for (size_t i = 0; i < result->scope.refusals.count; i++) {
        const struct sp_refusal * refusal = &result->scope.refusals.items[i];
        sp_put_wrapped(stream, i ? "" : "refused",
                       sp_format("with status %d%s%s; for example %s", refusal->status, *refusal->message ? ": " : "",
                                 refusal->message, sp_assignment_text(&refusal->example)));
    }
    for (size_t i = 0; i < assumptions.count; i++) {
        sp_put_wrapped(stream, i ? "" : "assumed", assumptions.items[i]);
    }

    put_list(stream, "not checked", "the kernels of ", &kernels);
    put_untraced(stream, result);
    put_list(stream, "not checked", "these backends: ", &result->scope.kernels.unchecked_backends);
    put_list(stream, "not checked", "", &limits);
    put_list(stream, "no contract", "followed one shape at a time: ", &result->scope.kernels.no_contract);
    if (any_aborts(&result->findings) || any_aborts(&result->accepted)) {
        sp_put_row(stream, "not checked", "whatever comes after an abort");
    }
}
