#include "analyzer/result/result.h"

#include <assert.h>

#include "analyzer/result/points.h"

bool sp_findings_name(const struct sp_findings * findings, const char * subject) {
    for (size_t i = 0; i < findings->count; i++) {
        if (sp_strings_contain(&findings->items[i].subjects, subject)) {
            return true;
        }
    }
    return false;
}

static bool shows_tensor_from(const struct sp_finding * finding, struct sp_place place) {
    bool shows = false;
    for (size_t i = 0; place.line && i < finding->tensors.count; i++) {
        shows |= sp_place_compare(finding->tensors.items[i].made_at, place) == 0;
    }
    return shows;
}

bool sp_finding_follows(const struct sp_finding * finding, const struct sp_finding * first, bool are_new) {
    bool share_subject = !finding->subjects.count;
    for (size_t i = 0; i < finding->subjects.count; i++) {
        share_subject |= sp_strings_contain(&first->subjects, finding->subjects.items[i]);
    }
    bool share_line = finding->place.line && sp_place_compare(sp_headline_of(finding), sp_headline_of(first)) == 0,
         share_cause = finding->cause && sp_equal(finding->cause, first->cause);
    bool share_tensor = shows_tensor_from(finding, first->place) || shows_tensor_from(first, finding->place);
    return share_subject && ((are_new && share_line) || (share_cause && (share_line || share_tensor)));
}

const char * sp_subject_name(struct sp_title title) {
    return sp_equal(title.name, SP_OPERATIONS_TITLE)   ? SP_OPERATION
           : sp_equal(title.name, SP_PROJECTORS_TITLE) ? SP_PROJECTOR
                                                       : SP_SUBJECT;
}

static void give_verdicts(struct sp_result * result) {
    for (struct sp_subject * subject = result->scope.subjects.items;
         subject < result->scope.subjects.items + result->scope.subjects.count; subject++) {
        subject->verdict = sp_findings_name(&result->findings, subject->name)                        ? SP_FAILED
                           : subject->undecided.kind                                                 ? SP_UNKNOWN
                           : sp_findings_name(&result->accepted, subject->name) || subject->is_split ? SP_PASSED
                                                                                                     : SP_PROVED;
    }
    bool is_no_proof = result->accepted.count || result->accepted_undecided.count || result->title.is_partial ||
                       result->title.shard.count;
    result->verdict = result->findings.count    ? SP_FAILED
                      : result->undecided.count ? SP_UNKNOWN
                      : is_no_proof             ? SP_PASSED
                                                : SP_PROVED;
}

struct sp_result sp_result_of(struct sp_title title, const struct sp_evidence * evidence) {
    struct sp_result result = {
        .title = title, .scope = evidence->scope, .stats = evidence->stats, .maps = evidence->maps};
    for (size_t i = 0; i < evidence->findings.count; i++) {
        struct sp_findings * list = evidence->findings.items[i].acceptance ? &result.accepted : &result.findings;
        SP_PUSH(list, evidence->findings.items[i]);
    }
    for (size_t i = 0; i < evidence->undecided.count; i++) {
        struct sp_undecided_parts * list =
            evidence->undecided.items[i].is_in_baseline ? &result.accepted_undecided : &result.undecided;
        SP_PUSH(list, evidence->undecided.items[i]);
    }
    give_verdicts(&result);
    assert(result.verdict != SP_PROVED || (!evidence->findings.count && !evidence->undecided.count));
    return result;
}

struct sp_evidence sp_evidence_of(const struct sp_result * result) {
    struct sp_evidence evidence = {.scope = result->scope, .stats = result->stats, .maps = result->maps};
    SP_PUSH_ALL(&evidence.findings, &result->findings);
    SP_PUSH_ALL(&evidence.findings, &result->accepted);
    SP_PUSH_ALL(&evidence.undecided, &result->undecided);
    SP_PUSH_ALL(&evidence.undecided, &result->accepted_undecided);
    return evidence;
}
