#include "analyzer/gate/gate.h"

#include <math.h>

#include "analyzer/gate/anchor.h"
#include "analyzer/gate/growth.h"
#include "analyzer/gate/verdict.h"
#include "analyzer/prove/points.h"
#include "base/json.h"
#include "base/output.h"
#include "base/process.h"

bool sp_gate_open(struct sp_gate * gate, struct sp_gate_options options, const struct sp_result * result,
                  struct sp_error * error) {
    *gate = (struct sp_gate) {.options = options, .root = result->root, .deadline = INFINITY};
    if (options.no_baseline && (options.baseline || options.writes_baseline)) {
        return sp_fail(error, "--no-baseline contradicts %s", options.baseline ? "--baseline" : "--write-baseline");
    }
    const char * path = options.baseline ? options.baseline : SP_BASELINE_FILE;
    return options.no_baseline || options.accepts_nothing ||
           (sp_baseline_read(path, !options.baseline || options.writes_baseline, result, &gate->baseline, error) &&
            (!options.writes_baseline || sp_output_check(SP_BASELINE_OUTPUT(path), error)));
}

bool sp_gate_read_suppressions(struct sp_gate * gate, const struct sp_strings * files, struct sp_error * error) {
    for (size_t i = 0; !gate->options.accepts_nothing && i < files->count && !error->message; i++) {
        sp_suppressions_read(&gate->suppressions, files->items[i], gate->root, error);
    }
    return !error->message;
}

bool sp_gate_wants_points(const struct sp_gate * gate) {
    return gate->options.writes_baseline || gate->baseline.findings.count || json_array_size(gate->baseline.undecided);
}

// A comparison that is cut short is a false alarm, so each gets a moment whatever the time.
static double comparison_deadline(const struct sp_gate * gate) {
    return fmax(gate->deadline, sp_seconds() + 2);
}

// Where the baseline could not decide, the finding may always have been.
static const char * growth_of(const struct sp_gate * gate, const struct sp_finding * entry, const json_t * points) {
    const struct sp_baseline * baseline = &gate->baseline;
    json_t * pieces = json_copy(entry->points);
    json_array_extend(pieces, baseline->undecided);
    const char * growth = sp_growth_find(points, &(struct sp_known_points) {pieces, &baseline->subjects, entry->points},
                                         comparison_deadline(gate));
    json_decref(pieces);
    return growth;
}

bool sp_gate_judge(struct sp_finding * finding, void * gate) {
    struct sp_gate * judge = gate;
    sp_anchor(judge->root, finding);
    const char * reason = sp_suppressions_use(&judge->suppressions, finding);
    const struct sp_finding * entry = sp_baseline_find(&judge->baseline, finding);
    if (reason) {
        finding->acceptance = SP_SUPPRESSED;
        finding->remark = reason;
    } else if (entry && finding->points && !finding->acceptance && !finding->remark) {
        finding->remark = growth_of(judge, entry, finding->points);
        finding->acceptance = finding->remark ? SP_NOT_ACCEPTED : SP_IN_BASELINE;
    }
    return !finding->acceptance;
}

void sp_gate_warn_of_unused(const struct sp_gate * gate, const struct sp_strings * files, bool for_lint,
                            struct sp_result * result) {
    for (size_t i = 0; i < gate->suppressions.all.count; i++) {
        const struct sp_suppression * suppression = &gate->suppressions.all.items[i];
        if (!suppression->is_used && sp_starts_with(suppression->rule, "lint-") == for_lint &&
            sp_strings_contain(files, suppression->place.file)) {
            SP_PUSH(&result->warnings, (struct sp_warning) {sp_format("unused suppression: this check has no [%s] here",
                                                                      suppression->rule),
                                                            suppression->place});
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
        json_array_size(baseline->undecided) && undecided->points &&
        !sp_growth_find(undecided->points, &(struct sp_known_points) {pieces, &baseline->subjects, NULL},
                        comparison_deadline(gate));
    json_decref(pieces);
}

static void set_aside(struct sp_gate * gate, struct sp_result * result) {
    struct sp_findings findings = result->findings;
    struct sp_undecided_parts undecided = result->undecided;
    result->findings = (struct sp_findings) {0};
    result->undecided = (struct sp_undecided_parts) {0};
    for (struct sp_finding * finding = findings.items; finding < findings.items + findings.count; finding++) {
        if (!finding->acceptance && gate->options.writes_baseline) {
            finding->acceptance = SP_IN_BASELINE;
            finding->remark = NULL;
        }
        struct sp_findings * list = finding->acceptance ? &result->accepted : &result->findings;
        SP_PUSH(list, *finding);
    }
    for (struct sp_undecided * part = undecided.items; part < undecided.items + undecided.count; part++) {
        judge_undecided(gate, part);
        struct sp_undecided_parts * list =
            part->is_in_baseline || gate->options.writes_baseline ? &result->accepted_undecided : &result->undecided;
        SP_PUSH(list, *part);
    }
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
    bool sought = !result->subjects.count;
    for (size_t i = 0; !sought && i < result->subjects.count * json_array_size(entry->points); i++) {
        json_t * label = sp_json_text(result->subjects.items[i % result->subjects.count].name);
        sought = sp_piece_allows(json_array_get(entry->points, i / result->subjects.count), SP_ARCH_PARAMETER, label);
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
                    (struct sp_warning) {sp_format("the baseline's [%s] in %s was not found in these ranges; if it is "
                                                   "mended, use --write-baseline",
                                                   entry->rule,
                                                   entry->place.function ? entry->place.function : "this file"),
                                         entry->place});
        }
    }
}

bool sp_gate_conclude(struct sp_gate * gate, struct sp_result * result, struct sp_error * error) {
    for (size_t i = 0; i < result->findings.count; i++) {
        sp_gate_judge(&result->findings.items[i], gate);
    }
    if (!sp_verdict_prepare(result, error)) {
        return false;
    }
    set_aside(gate, result);
    if (gate->options.writes_baseline) {
        result->baseline_written = gate->baseline.path;
    } else if (!result->is_partial && !result->shard.count && !result->files.count && !result->undecided.count) {
        warn_of_stale(&gate->baseline, result);
    }
    sp_verdict_give(result);
    return !gate->options.writes_baseline || sp_baseline_write(&gate->baseline, result, error);
}
