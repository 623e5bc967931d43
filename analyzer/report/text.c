#include "analyzer/report/report.h"

#include "analyzer/report/coverage.h"
#include "base/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { WIDTH = 116, INDENT = 15, MAX_CALLERS = 3, MAX_UNDECIDED = 8, MAX_SUBJECTS = 12, FEW_SETTINGS = 6 };

const char * sp_verdict_name(enum sp_verdict verdict) {
    static const char * const names[] = {
        [SP_PROVED] = "proved", [SP_FAILED] = "failed", [SP_ERROR] = "error", [SP_UNKNOWN] = "unknown"};
    return names[verdict];
}

// Names and messages come from the checked program, and must not drive the terminal.
static void put(FILE * stream, const char * text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        fputc(iscntrl((unsigned char) text[i]) ? '?' : text[i], stream);
    }
}

static void put_line(FILE * stream, const char * text) {
    put(stream, text, strlen(text));
    fputc('\n', stream);
}

static void put_row(FILE * stream, const char * label, const char * text) {
    fprintf(stream, "  %-*s", INDENT - 2, label);
    put_line(stream, text);
}

static void put_wrapped(FILE * stream, const char * label, const char * text) {
    fprintf(stream, "  %-*s", INDENT - 2, label);
    for (size_t column = INDENT; *text; text += strspn(text, " \n")) {
        size_t length = strcspn(text, " \n");
        if (column > INDENT) {
            bool fits = column + 1 + length <= WIDTH;
            fprintf(stream, "%s%*s", fits ? " " : "\n", fits ? 0 : INDENT + 2, "");
            column = fits ? column + 1 : INDENT + 2;
        }
        put(stream, text, length);
        column += length;
        text += length;
    }
    fputc('\n', stream);
}

static const char * place_text(const struct sp_result * result, struct sp_place place) {
    if (!place.file) {
        return "(no source line)";
    }
    const char * file = sp_path_shorten(place.file, result->root);
    return place.line ? sp_format("%s:%d", file, place.line) : file;
}

static const char * assignment_text(const struct sp_assignment * assignment) {
    struct sp_strings parts = {0};
    for (size_t i = 0; i < assignment->count; i++) {
        struct sp_value value = assignment->items[i];
        SP_PUSH(&parts, value.label ? sp_format("%s=%s", value.name, value.label)
                                    : sp_format("%s=%" PRId64, value.name, value.number));
    }
    return parts.count ? sp_strings_join(&parts, " ") : "any run";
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
        sp_append(&line, "  made at %s", place_text(result, tensor->made_at));
    }
    put_row(stream, tensor->role, line);
    for (size_t i = 0; i < rank; i++) {
        if (tensor->ne[i].formula) {
            put_row(stream, "", sp_format("  ne%zu = %s", i, tensor->ne[i].formula));
        }
    }
    for (size_t i = 0; tensor->is_view && i < rank; i++) {
        if (tensor->nb[i].formula) {
            put_row(stream, "", sp_format("  nb%zu = %s", i, tensor->nb[i].formula));
        }
    }
    if (tensor->is_view && tensor->offset.formula) {
        put_row(stream, "", sp_format("  offset = %s", tensor->offset.formula));
    }
}

static const char * counted(size_t count, const char * noun) {
    return sp_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char * subjects_text(const struct sp_strings * names) {
    struct sp_strings shown = {names->items, names->count < MAX_SUBJECTS ? names->count : MAX_SUBJECTS, 0};
    return sp_format("%s: %s%s", counted(names->count, "architecture"), sp_strings_join(&shown, ", "),
                     shown.count < names->count ? ", ..." : "");
}

static void put_finding(FILE * stream, const struct sp_result * result, const struct sp_finding * finding) {
    put_line(stream, sp_format("%s%s: error: %s [%s]", place_text(result, finding->place),
                               finding->place.line ? sp_format(":%d", finding->place.column) : "", finding->message,
                               finding->rule));
    for (size_t i = 0; i < finding->tensors.count; i++) {
        put_tensor(stream, result, &finding->tensors.items[i]);
    }
    if (finding->effect != SP_EFFECT_ABORTS) {
        put_row(stream, "effect", sp_effect_name(finding->effect));
    }
    put_row(stream, result->n_graphs ? "in" : "fails when", finding->condition);
    if (!result->n_graphs) {
        put_wrapped(stream, "for example", assignment_text(&finding->witness));
    }
    if (finding->command) {
        put_row(stream, "", finding->command);
    }
    if (finding->works.count) {
        put_wrapped(stream, "works with", assignment_text(&finding->works));
    }
    if (finding->working_command) {
        put_row(stream, "", finding->working_command);
    }
    if (result->subjects.count > 1) {
        put_wrapped(stream, "in", subjects_text(&finding->subjects));
    }
    const struct sp_places * rounded = &finding->rounded_at;
    if (rounded->count) {
        const char * caller = rounded->count > 1 ? sp_format(", called from %s", rounded->items[1].function) : "";
        put_row(stream, "rounded at", sp_format("%s%s", place_text(result, rounded->items[0]), caller));
    }
    for (size_t i = 1; i < finding->trace.count && i <= MAX_CALLERS; i++) {
        put_row(stream, i == 1 ? "called from" : "",
                sp_format("%s in %s", place_text(result, finding->trace.items[i]), finding->trace.items[i].function));
    }
    fputc('\n', stream);
}

static void put_undecided(FILE * stream, const struct sp_result * result) {
    for (size_t i = 0; i < result->undecided.count && i < MAX_UNDECIDED; i++) {
        const struct sp_undecided * undecided = &result->undecided.items[i];
        put_line(stream, sp_format("%s: undecided: %s",
                                   undecided->place.file ? place_text(result, undecided->place) : "shapeproof",
                                   undecided->reason));
        put_wrapped(stream, "in", undecided->part);
        if (undecided->hint) {
            put_wrapped(stream, "to decide it", undecided->hint);
        }
        fputc('\n', stream);
    }
    if (result->undecided.count > MAX_UNDECIDED) {
        fprintf(stream, "%zu more undecided parts are in the JSON report.\n\n",
                result->undecided.count - MAX_UNDECIDED);
    }
}

static size_t count_settings(const struct sp_result * result, const char * name, const char * text) {
    size_t count = 0;
    for (size_t i = 0; i < result->settings.count; i++) {
        for (size_t j = 0; j < result->settings.items[i].ranges.count; j++) {
            const struct sp_range * other = &result->settings.items[i].ranges.items[j];
            count += sp_equal(other->name, name) && (!text || sp_equal(other->text, text));
        }
    }
    return count;
}

static void put_ranges(FILE * stream, const struct sp_result * result) {
    struct sp_strings shared[2] = {{0}}, usual = {0}, rows = {0};
    size_t n_building = 0; // a setting that builds no graph may stop before it asks for a parameter
    for (size_t i = 0; i < result->settings.count; i++) {
        n_building += result->settings.items[i].reached_graph;
    }
    for (size_t i = 0; i < result->settings.count; i++) {
        const struct sp_checked_setting * setting = &result->settings.items[i];
        struct sp_strings own = {0};
        for (size_t j = 0; j < setting->ranges.count; j++) {
            const struct sp_range * range = &setting->ranges.items[j];
            size_t count = count_settings(result, range->name, range->text),
                   asked = count_settings(result, range->name, NULL);
            bool is_usual = result->settings.count > FEW_SETTINGS && count > 1 && 2 * count > asked;
            sp_strings_add_once(count == asked && count >= n_building ? &shared[range->is_fixed]
                                : is_usual                            ? &usual
                                                                      : &own,
                                sp_format("%s=%s", range->name, range->text));
        }
        if (own.count || result->settings.count > FEW_SETTINGS) {
            SP_PUSH(&rows, sp_format("%s%s", own.count ? sp_strings_join(&own, " ") : "(as below)",
                                     setting->reached_graph ? "" : " (builds no graph)"));
        }
    }
    for (size_t fixed = 0; fixed < 2; fixed++) {
        if (shared[fixed].count) {
            put_wrapped(stream, fixed ? "held fixed" : "ranges", sp_strings_join(&shared[fixed], " "));
        }
    }
    for (size_t i = 0; i < rows.count; i++) {
        put_wrapped(stream, i ? "" : "settings", rows.items[i]);
    }
    if (usual.count) {
        put_wrapped(stream, "unless said", sp_strings_join(&usual, " "));
    }
}

static void put_list(FILE * stream, const char * label, const char * introduction, const struct sp_strings * list) {
    if (list->count) {
        put_wrapped(stream, label, sp_format("%s%s", introduction, sp_strings_join(list, ", ")));
    }
}

static void put_subjects(FILE * stream, const struct sp_result * result) {
    struct sp_strings names[SP_UNKNOWN + 1] = {{0}};
    for (size_t i = 0; result->subjects.count > 1 && i < result->subjects.count; i++) {
        const struct sp_subject * subject = &result->subjects.items[i];
        SP_PUSH(&names[subject->verdict], subject->name);
        if (subject->undecided && subject->verdict != SP_UNKNOWN) {
            SP_PUSH(&names[SP_UNKNOWN], subject->name);
        }
    }
    for (enum sp_verdict verdict = SP_PROVED; verdict <= SP_UNKNOWN; verdict++) {
        if (names[verdict].count) {
            put_wrapped(stream, verdict == SP_UNKNOWN ? "undecided" : sp_verdict_name(verdict),
                        subjects_text(&names[verdict]));
        }
    }
}

static void put_scope(FILE * stream, const struct sp_result * result) {
    put_subjects(stream, result);
    if (result->resolved.count) {
        put_wrapped(stream, "resolved", sp_strings_join(&result->resolved, " "));
    }
    put_ranges(stream, result);
    put_list(stream, "rules for", "", &result->backends);
    for (size_t i = 0; i < result->refusals.count; i++) {
        const struct sp_refusal * refusal = &result->refusals.items[i];
        put_wrapped(stream, i ? "" : "refused",
                    sp_format("%s with status %d%s%s; for example %s", counted(refusal->n_regions, "region"),
                              refusal->status, *refusal->message ? ": " : "", refusal->message,
                              assignment_text(&refusal->example)));
    }
    for (size_t i = 0; i < result->assumptions.count; i++) {
        put_wrapped(stream, i ? "" : "assumed", result->assumptions.items[i]);
    }
    put_list(stream, "note", "CUDA leaves some of these to the CPU: ", &result->fallbacks);
    put_list(stream, "not checked", "the kernels of ", &result->no_kernel_rules);
    struct sp_strings partly = {0};
    for (size_t i = 0; i < result->unknown_assertions.count; i++) {
        sp_strings_add_once(&partly, result->unknown_assertions.items[i].op);
    }
    put_list(stream, "not checked", "some assertions (listed in the JSON report) in the kernels of ", &partly);
    put_list(stream, "not checked", "these backends: ", &result->unchecked_backends);
    put_list(stream, "not checked", "", &result->limits);
    put_list(stream, "no contract", "traced one shape at a time: ", &result->no_contract);
    for (size_t i = 0; i < result->findings.count; i++) {
        if (result->findings.items[i].aborts) {
            put_row(stream, "not checked", "whatever comes after an abort");
            break;
        }
    }
}

void sp_report_text(const struct sp_result * result, FILE * stream) {
    for (size_t i = 0; i < result->findings.count; i++) {
        put_finding(stream, result, &result->findings.items[i]);
    }
    put_undecided(stream, result);
    if (result->has_coverage) {
        sp_coverage_print(result, stream);
    }
    const char * summary = result->verdict == SP_PROVED   ? (result->n_graphs ? "no node fails" : "no point fails")
                           : result->verdict == SP_FAILED ? counted(result->findings.count, "finding")
                                                          : "no finding";
    fprintf(stream, "%s: %s%s (%s)\n", sp_verdict_name(result->verdict), summary,
            result->undecided.count ? ", and part of the ranges is undecided" : "",
            result->n_graphs ? counted(result->n_graphs, "captured graph") : counted(result->n_regions, "region"));
    put_scope(stream, result);
}
