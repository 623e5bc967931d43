#include "analyzer/gate/gate.h"

#include <math.h>

#include "analyzer/gate/anchor.h"
#include "analyzer/gate/growth.h"
#include "analyzer/gate/whole.h"
#include "analyzer/result/points.h"
#include "base/json.h"
#include "base/output.h"
#include "base/process.h"

bool sp_gate_open(struct sp_gate * gate, struct sp_gate_options options, struct sp_title title,
                  struct sp_error * error) {
    *gate = (struct sp_gate) {.options = options, .title = title};
    if (options.no_baseline && (options.baseline || options.writes_baseline)) {
        return sp_fail(error, "--no-baseline contradicts %s", options.baseline ? "--baseline" : "--write-baseline");
    }
    const char * path = options.baseline ? options.baseline : SP_BASELINE_FILE;
    return options.no_baseline || options.accepts_nothing ||
           (sp_baseline_read(path, !options.baseline || options.writes_baseline, title, &gate->baseline, error) &&
            (!options.writes_baseline || sp_output_check(SP_BASELINE_OUTPUT(path), error)));
}

bool sp_gate_read_suppressions(struct sp_gate * gate, const struct sp_strings * files, struct sp_error * error) {
    for (size_t i = 0; !gate->options.accepts_nothing && i < files->count && !error->message; i++) {
        sp_suppressions_read(&gate->suppressions, files->items[i], gate->title.root, error);
    }
    return !error->message;
}

bool sp_gate_wants_points(const struct sp_gate * gate) {
    return gate->options.writes_baseline || gate->baseline.findings.count || json_array_size(gate->baseline.undecided);
}

// A comparison that is cut short is a false alarm, so each gets a moment whatever the time.
static double comparison_deadline(const struct sp_gate * gate) {
    return gate->deadline ? fmax(*gate->deadline, sp_seconds() + 2) : INFINITY;
}

// Where the baseline could not decide, the finding may always have been.
static struct sp_remark growth_of(const struct sp_gate * gate, const struct sp_finding * entry, const json_t * points) {
    const struct sp_baseline * baseline = &gate->baseline;
    json_t * pieces = json_copy(entry->points);
    json_array_extend(pieces, baseline->undecided);
    struct sp_remark growth = sp_growth_find(
        points, &(struct sp_known_points) {pieces, &baseline->subjects, entry->points, sp_subject_name(gate->title)},
        comparison_deadline(gate));
    json_decref(pieces);
    return growth;
}

bool sp_gate_judge(struct sp_gate * gate, struct sp_finding * finding) {
    sp_anchor(gate->title.root, finding);
    const char * reason = sp_suppressions_use(&gate->suppressions, finding);
    const struct sp_finding * entry = sp_baseline_find(&gate->baseline, finding);
    if (reason) {
        finding->acceptance = SP_SUPPRESSED;
        finding->remark = sp_quoted(reason);
    } else if (entry && finding->points && !finding->acceptance && !finding->remark.kind) {
        finding->remark = growth_of(gate, entry, finding->points);
        finding->acceptance = finding->remark.kind ? SP_NOT_ACCEPTED : SP_IN_BASELINE;
    }
    return !finding->acceptance;
}

static void warn_of_unused(struct sp_gate * gate, bool for_lint) {
    for (size_t i = 0; i < gate->suppressions.all.count; i++) {
        const struct sp_suppression * suppression = &gate->suppressions.all.items[i];
        if (!suppression->is_used && sp_starts_with(suppression->rule, "lint-") == for_lint &&
            sp_strings_contain(&gate->whole_files, suppression->place.file)) {
            SP_PUSH(&gate->warnings,
                    (struct sp_warning) {SP_REMARK(UNUSED_SUPPRESSION, suppression->rule), suppression->place});
        }
    }
}

// What failed before was no proof either.
static void judge_undecided(const struct sp_gate * gate, struct sp_undecided * undecided) {
    const struct sp_baseline * baseline = &gate->baseline;
    json_t * pieces = json_copy(baseline->undecided);
    for (size_t i = 0; i < baseline->findings.count; i++) {
        json_array_extend(pieces, baseline->findings.items[i].points);
    }
    undecided->is_in_baseline =
        undecided->is_in_baseline || gate->options.writes_baseline ||
        (json_array_size(baseline->undecided) && undecided->points &&
         !sp_growth_find(undecided->points,
                         &(struct sp_known_points) {pieces, &baseline->subjects, NULL, sp_subject_name(gate->title)},
                         comparison_deadline(gate))
              .kind);
    json_decref(pieces);
}

static bool lists(const struct sp_baseline * baseline, const struct sp_findings * findings,
                  const struct sp_finding * entry) {
    for (size_t i = 0; i < findings->count; i++) {
        if (sp_baseline_find(baseline, &findings->items[i]) == entry) {
            return true;
        }
    }
    return false;
}

static bool was_sought(const struct sp_finding * entry, const struct sp_result * result) {
    bool sought = !result->scope.subjects.count;
    for (size_t i = 0; !sought && i < result->scope.subjects.count * json_array_size(entry->points); i++) {
        json_t * label = sp_json_text(result->scope.subjects.items[i % result->scope.subjects.count].name);
        sought = sp_piece_allows(json_array_get(entry->points, i / result->scope.subjects.count), SP_SUBJECT, label);
        json_decref(label);
    }
    return sought;
}

// An entry that stays would let its fault come back unseen.
static void warn_of_stale(const struct sp_baseline * baseline, struct sp_result * result) {
    for (const struct sp_finding * entry = baseline->findings.items;
         entry < baseline->findings.items + baseline->findings.count; entry++) {
        if (!lists(baseline, &result->findings, entry) && !lists(baseline, &result->accepted, entry) &&
            was_sought(entry, result)) {
            SP_PUSH(&result->warnings,
                    (struct sp_warning) {SP_REMARK(STALE_ENTRY, entry->rule,
                                                   entry->place.function ? entry->place.function : "this file"),
                                         entry->place});
        }
    }
}

struct sp_result sp_gate_conclude(struct sp_gate * gate, struct sp_evidence evidence, struct sp_error * error) {
    for (struct sp_finding * finding = evidence.findings.items;
         finding < evidence.findings.items + evidence.findings.count; finding++) {
        if (sp_gate_judge(gate, finding) && gate->options.writes_baseline) {
            finding->acceptance = SP_IN_BASELINE;
            finding->remark = sp_quoted(NULL);
        }
    }
    warn_of_unused(gate, evidence.scope.files.count > 0);
    struct sp_error doubt = {0};
    if (!gate->title.is_partial && !sp_whole_check(&evidence, &doubt) && gate->title.shard.count) {
        SP_PUSH(&gate->warnings, (struct sp_warning) {.message = SP_REMARK(IN_THIS_SHARD, doubt.message)});
    } else if (doubt.message) {
        sp_fail(error, "%s", doubt.message);
    }
    sp_whole_add_idle_subjects(&evidence);
    for (size_t i = 0; i < evidence.undecided.count; i++) {
        judge_undecided(gate, &evidence.undecided.items[i]);
    }

    struct sp_result result = sp_result_of(gate->title, &evidence);
    result.warnings = gate->warnings;
    if (gate->options.writes_baseline && !error->message) {
        result.baseline_written = gate->baseline.path;
        sp_baseline_write(&gate->baseline, &result, error);
    } else if (!gate->title.is_partial && !gate->title.shard.count && !result.undecided.count) {
        warn_of_stale(&gate->baseline, &result);
    }
    return result;
}
