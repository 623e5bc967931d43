#include "analyzer/report/report.h"

#include "analyzer/report/coverage.h"
#include "analyzer/report/excerpt.h"
#include "analyzer/report/finding_text.h"
#include "analyzer/report/scope_text.h"
#include "analyzer/report/terminal.h"
#include "analyzer/report/wording.h"
#include "base/log.h"

#include <stdlib.h>

enum { MAX_UNDECIDED = 8, MAX_NAMED = 2 };

const char * sp_verdict_name(enum sp_verdict verdict) {
    static const char * const names[] = {[SP_PROVED] = "proved",
                                         [SP_FAILED] = "failed",
                                         [SP_ERROR] = "error",
                                         [SP_UNKNOWN] = "unknown",
                                         [SP_PASSED] = "passed"};
    return names[verdict];
}

// Returns the number of mistakes. Of an unread tensor and a view that misses it, the view is the place to look.
static size_t put_findings(FILE * stream, const struct sp_result * result, const struct sp_findings * findings) {
    struct sp_findings * followers = sp_allocate(findings->count, sizeof *followers);
    bool * leads = sp_allocate(findings->count, sizeof *leads);
    for (size_t i = 0; i < 2 * findings->count; i++) {
        const struct sp_finding * finding = &findings->items[i % findings->count];
        if (sp_equal(finding->rule, sp_rules[SP_RULE_UNREAD_CHANNELS].id) != (i >= findings->count)) {
            continue;
        }
        size_t first = 0;
        while (first < findings->count &&
               (sp_is_verbose || !leads[first] ||
                !sp_finding_follows(finding, &findings->items[first], result->title.is_partial))) {
            first++;
        }
        leads[i % findings->count] = first == findings->count;
        if (first < findings->count) {
            SP_PUSH(&followers[first], *finding);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        count += leads[i];
        if (sp_is_verbose) {
            sp_finding_print_in_full(result, &findings->items[i], stream);
        } else if (leads[i]) {
            sp_finding_print(result, &findings->items[i], &followers[i], stream);
        }
    }
    free(followers);
    free(leads);
    return count;
}

// One that the baseline had already was not looked into again.
static void put_newly_accepted(FILE * stream, const struct sp_result * result) {
    struct sp_findings described = {0};
    for (const struct sp_finding * finding = result->accepted.items;
         finding < result->accepted.items + result->accepted.count; finding++) {
        if (finding->acceptance == SP_IN_BASELINE && finding->is_sketch) {
            sp_put_heading(stream, sp_place_text(result, finding->place), SP_YELLOW, "accepted before",
                           sp_format("%s [%s]", finding->message, finding->rule));
        } else if (finding->acceptance == SP_IN_BASELINE) {
            SP_PUSH(&described, *finding);
        }
    }
    put_findings(stream, result, &described);
}

static void put_warnings(FILE * stream, const struct sp_result * result) {
    struct sp_strings declined = sp_remarks_text(result, &result->scope.kernels.declined);
    for (size_t i = 0; i < declined.count; i++) {
        sp_put_heading(stream, "shapeproof", SP_YELLOW, "on the CPU", declined.items[i]);
    }
    if (!declined.count && result->scope.kernels.fallbacks.count) {
        sp_put_heading(stream, "shapeproof", SP_YELLOW, "on the CPU",
                       sp_format("CUDA leaves some of these to the CPU: %s",
                                 sp_strings_join(&result->scope.kernels.fallbacks, ", ")));
    }
    for (const struct sp_warning * warning = result->warnings.items;
         warning < result->warnings.items + result->warnings.count; warning++) {
        sp_put_heading(stream, warning->place.file ? sp_place_text(result, warning->place) : "shapeproof", SP_YELLOW,
                       "warning", sp_remark_text(result, warning->message));
    }
}

static void put_undecided(FILE * stream, const struct sp_result * result, const struct sp_undecided_parts * parts) {
    size_t count = sp_is_verbose || parts->count < MAX_UNDECIDED ? parts->count : MAX_UNDECIDED;
    for (const struct sp_undecided * undecided = parts->items; undecided < parts->items + count; undecided++) {
        sp_put_heading(stream, undecided->place.file ? sp_place_text(result, undecided->place) : "shapeproof",
                       SP_YELLOW, undecided->is_in_baseline ? "accepted as undecided" : "undecided",
                       sp_reason_text(result, undecided));
        sp_put_excerpt(stream, undecided->place);
        (sp_is_verbose ? sp_put_wrapped : sp_put_clipped)(stream, "in", sp_remark_text(result, undecided->part));
        if (sp_hint_text(undecided)) {
            sp_put_wrapped(stream, "to decide it", sp_hint_text(undecided));
        }
        fputc('\n', stream);
    }
    if (parts->count > count) {
        fprintf(stream, "--verbose shows %zu more undecided parts.\n\n", parts->count - count);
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

static const char * summary_of(const struct sp_result * result, size_t n_mistakes) {
    char * summary =
        sp_format("%s", result->verdict == SP_PROVED ? (result->scope.n_graphs ? "no node fails" : "no point fails")
                        : result->verdict == SP_FAILED
                            ? sp_counted(n_mistakes, result->accepted.count ? "new finding" : "finding")
                        : result->accepted.count ? "no new finding"
                                                 : "no finding");
    sp_append(&summary, "%s", result->undecided.count ? ", and part of the ranges is undecided" : "");
    if (result->title.shard.count) {
        sp_append(&summary, " in shard %d/%d", result->title.shard.index, result->title.shard.count);
    }
    const struct sp_scope * scope = &result->scope;
    if (scope->files.count || scope->n_graphs) {
        sp_append(&summary, " (%s)",
                  scope->files.count ? sp_counted(scope->files.count, "file")
                                     : sp_counted(scope->n_graphs, "captured graph"));
    } else if (scope->subjects.count) {
        sp_append(&summary, " (%s)",
                  scope->subjects.count > 1 ? sp_subjects_count(result, scope->subjects.count)
                                            : scope->subjects.items->name);
    }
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
    put_warnings(stream, result);
    if (result->baseline_written) {
        put_newly_accepted(stream, result);
        put_undecided(stream, result, &result->accepted_undecided);
    }
    size_t n_mistakes = put_findings(stream, result, &result->findings);
    put_undecided(stream, result, &result->undecided);
    if (result->scope.calls.is_wanted) {
        sp_coverage_print(result, stream);
    }
    sp_put_coloured(stream,
                    result->verdict == SP_FAILED    ? SP_RED
                    : result->verdict == SP_UNKNOWN ? SP_YELLOW
                                                    : SP_GREEN,
                    sp_verdict_name(result->verdict));
    fprintf(stream, ": %s\n", summary_of(result, n_mistakes));
    put_accepted(stream, result);
    (sp_is_verbose ? sp_scope_print_in_full : sp_scope_print)(result, stream);
}
