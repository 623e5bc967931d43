#include "analyzer/report/report.h"

#include "analyzer/report/coverage.h"
#include "analyzer/report/scope_text.h"
#include "analyzer/report/terminal.h"
#include "analyzer/report/wording.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_CALLERS = 3, MAX_UNDECIDED = 8, MAX_NAMED = 2 };

const char * sp_verdict_name(enum sp_verdict verdict) {
    static const char * const names[] = {[SP_PROVED] = "proved",
                                         [SP_FAILED] = "failed",
                                         [SP_ERROR] = "error",
                                         [SP_UNKNOWN] = "unknown",
                                         [SP_PASSED] = "passed"};
    return names[verdict];
}

static const char * sizes_text(const struct sp_size * sizes, size_t count) {
    char * text = NULL;
    for (size_t i = 0; i < count; i++) {
        sp_append(&text, "%s%" PRId64, i ? ", " : "", sizes[i].value);
    }
    return text;
}

static void put_tensor(FILE * stream, const struct sp_result * result, const struct sp_shown_tensor * tensor) {
    size_t rank = SP_DIMS;
    while (rank > 1 && tensor->ne[rank - 1].value == 1 && !tensor->ne[rank - 1].formula) {
        rank--;
    }
    const char * name = tensor->name + strspn(tensor->name, " ");
    char * line = sp_format("%s  %s [%s]", *name ? name : "(unnamed)", tensor->type, sizes_text(tensor->ne, rank));
    if (tensor->is_view) {
        sp_append(&line, "  nb [%s]  offset %" PRId64, sizes_text(tensor->nb, SP_DIMS), tensor->offset.value);
    }
    if (tensor->made_at.file) {
        sp_append(&line, "  made at %s", sp_place_text(result, tensor->made_at));
    }
    sp_put_row(stream, tensor->role, line);
    for (size_t i = 0; i < rank; i++) {
        if (tensor->ne[i].formula) {
            sp_put_row(stream, "", sp_format("  ne%zu = %s", i, tensor->ne[i].formula));
        }
    }
    for (size_t i = 0; tensor->is_view && i < rank; i++) {
        if (tensor->nb[i].formula) {
            sp_put_row(stream, "", sp_format("  nb%zu = %s", i, tensor->nb[i].formula));
        }
    }
    if (tensor->is_view && tensor->offset.formula) {
        sp_put_row(stream, "", sp_format("  offset = %s", tensor->offset.formula));
    }
}

static void put_heading(FILE * stream, const char * place, enum sp_colour colour, const char * kind,
                        const char * text) {
    sp_put_coloured(stream, SP_BOLD, sp_format("%s: ", place));
    sp_put_coloured(stream, colour, sp_format("%s: ", kind));
    sp_put_line(stream, text);
}

void sp_report_finding(const struct sp_result * result, const struct sp_finding * finding, FILE * stream) {
    put_heading(stream,
                sp_format("%s%s", sp_place_text(result, finding->place),
                          finding->place.line ? sp_format(":%d", finding->place.column) : ""),
                SP_RED, "error", sp_format("%s [%s]", finding->message, finding->rule));
    if (result->scope.files.count) {
        return;
    }
    if (finding->remark.kind) {
        sp_put_wrapped(stream, "new", sp_remark_text(result, finding->remark));
    }
    for (size_t i = 0; i < finding->tensors.count; i++) {
        put_tensor(stream, result, &finding->tensors.items[i]);
    }
    if (finding->effect != SP_EFFECT_ABORTS) {
        sp_put_row(stream, "effect", sp_effect_name(finding->effect));
    }
    if (sp_extent_text(result, finding->extent)) {
        sp_put_row(stream, result->scope.n_graphs ? "in" : "fails when", sp_extent_text(result, finding->extent));
    }
    if (!result->scope.n_graphs) {
        sp_put_wrapped(stream, "for example", sp_assignment_text(&finding->witness));
    }
    if (finding->command) {
        sp_put_row(stream, "", finding->command);
    }
    if (finding->works.count) {
        sp_put_wrapped(stream, "works with", sp_assignment_text(&finding->works));
    }
    if (finding->working_command) {
        sp_put_row(stream, "", finding->working_command);
    }
    if (result->scope.subjects.count > 1 && finding->subjects.count) {
        sp_put_wrapped(stream, "in", sp_subjects_text(result, &finding->subjects));
    }
    const struct sp_places * rounded = &finding->rounded_at;
    if (rounded->count) {
        const char * caller = rounded->count > 1 ? sp_format(", called from %s", rounded->items[1].function) : "";
        sp_put_row(stream, "rounded at", sp_format("%s%s", sp_place_text(result, rounded->items[0]), caller));
    }
    for (size_t i = 1; i < finding->trace.count && i <= MAX_CALLERS; i++) {
        sp_put_row(
            stream, i == 1 ? "called from" : "",
            sp_format("%s in %s", sp_place_text(result, finding->trace.items[i]), finding->trace.items[i].function));
    }
    fputc('\n', stream);
}

static void put_undecided(FILE * stream, const struct sp_result * result) {
    for (size_t i = 0; i < result->undecided.count && i < MAX_UNDECIDED; i++) {
        const struct sp_undecided * undecided = &result->undecided.items[i];
        put_heading(stream, undecided->place.file ? sp_place_text(result, undecided->place) : "shapeproof", SP_YELLOW,
                    "undecided", sp_reason_text(result, undecided));
        sp_put_wrapped(stream, "in", sp_remark_text(result, undecided->part));
        if (sp_hint_text(undecided)) {
            sp_put_wrapped(stream, "to decide it", sp_hint_text(undecided));
        }
        fputc('\n', stream);
    }
    if (result->undecided.count > MAX_UNDECIDED) {
        fprintf(stream, "%zu more undecided parts are in the JSON report.\n\n",
                result->undecided.count - MAX_UNDECIDED);
    }
}

static struct sp_strings partly_checked(const struct sp_result * result) {
    struct sp_strings operations =
        result->scope.kernels.traced.count ? (struct sp_strings) {0} : sp_unknown_operations(result);
    for (size_t i = 0; i < result->scope.kernels.untraced.count; i++) {
        sp_strings_add_once(&operations, result->scope.kernels.untraced.items[i].op);
    }
    return operations;
}

static const char * summary_of(const struct sp_result * result) {
    char * summary =
        sp_format("%s", result->verdict == SP_PROVED ? (result->scope.n_graphs ? "no node fails" : "no point fails")
                        : result->verdict == SP_FAILED
                            ? sp_counted(result->findings.count, result->accepted.count ? "new finding" : "finding")
                        : result->accepted.count ? "no new finding"
                                                 : "no finding");
    sp_append(&summary, "%s", result->undecided.count ? ", and part of the ranges is undecided" : "");
    if (result->title.shard.count) {
        sp_append(&summary, " in shard %d/%d", result->title.shard.index, result->title.shard.count);
    }
    sp_append(&summary, " (%s)",
              result->scope.files.count ? sp_counted(result->scope.files.count, "file")
              : result->scope.n_graphs  ? sp_counted(result->scope.n_graphs, "captured graph")
                                        : sp_counted(result->stats.n_regions, "region"));
    struct sp_strings partly = partly_checked(result);
    if (partly.count) {
        sp_append(&summary, "; not every condition of %s was checked",
                  partly.count > MAX_NAMED ? sp_counted(partly.count, "operation") : sp_strings_join(&partly, " and "));
    }
    return summary;
}

static void put_accepted(FILE * stream, const struct sp_result * result) {
    size_t n_old = 0;
    for (const struct sp_finding * finding = result->accepted.items;
         finding < result->accepted.items + result->accepted.count; finding++) {
        n_old += finding->acceptance == SP_IN_BASELINE;
        if (finding->acceptance == SP_SUPPRESSED) {
            sp_put_wrapped(stream, "suppressed",
                           sp_format("%s [%s]: %s", sp_place_text(result, finding->place), finding->rule,
                                     sp_remark_text(result, finding->remark)));
        }
    }
    if (n_old || result->accepted_undecided.count) {
        sp_put_row(stream, "in baseline",
                   sp_format("%s and %s; --no-baseline shows them", sp_counted(n_old, "finding"),
                             sp_counted(result->accepted_undecided.count, "undecided part")));
    }
    if (result->baseline_written) {
        sp_put_row(stream, "wrote", result->baseline_written);
    }
}

void sp_report_text(const struct sp_result * result, FILE * stream) {
    for (size_t i = 0; i < result->findings.count; i++) {
        sp_report_finding(result, &result->findings.items[i], stream);
    }
    put_undecided(stream, result);
    for (size_t i = 0; i < result->warnings.count; i++) {
        put_heading(stream,
                    result->warnings.items[i].place.file ? sp_place_text(result, result->warnings.items[i].place)
                                                         : "shapeproof",
                    SP_YELLOW, "warning", sp_remark_text(result, result->warnings.items[i].message));
    }
    if (result->scope.calls.is_wanted) {
        sp_coverage_print(result, stream);
    }
    sp_put_coloured(stream,
                    result->verdict == SP_FAILED    ? SP_RED
                    : result->verdict == SP_UNKNOWN ? SP_YELLOW
                                                    : SP_GREEN,
                    sp_verdict_name(result->verdict));
    fprintf(stream, ": %s\n", summary_of(result));
    put_accepted(stream, result);
    sp_scope_print(result, stream);
}
