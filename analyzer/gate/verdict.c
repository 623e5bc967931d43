#include "analyzer/gate/verdict.h"

#include "analyzer/prove/points.h"

static bool any_has(const struct sp_findings * findings, const char * subject) {
    for (size_t i = 0; i < findings->count; i++) {
        if (sp_strings_contain(&findings->items[i].subjects, subject)) {
            return true;
        }
    }
    return false;
}

static bool check_parameters(const struct sp_result * result, struct sp_error * error) {
    struct sp_strings asked = {0};
    for (size_t i = 0; i < result->settings.count; i++) {
        for (size_t j = 0; j < result->settings.items[i].ranges.count; j++) {
            sp_strings_add_once(&asked, result->settings.items[i].ranges.items[j].name);
        }
    }
    struct sp_bindings given = {0};
    for (size_t i = 0; i < result->parameters.count; i++) {
        sp_bindings_set(&given, result->parameters.items[i], "");
    }
    return sp_bindings_check(&given, &asked, "the harness asks for", error);
}

bool sp_verdict_prepare(struct sp_result * result, struct sp_error * error) {
    bool builds_graph = false, has_news = result->findings.count || result->accepted.count || result->undecided.count ||
                                          result->accepted_undecided.count;
    for (size_t i = 0; i < result->settings.count; i++) {
        builds_graph |= result->settings.items[i].reached_graph;
    }
    struct sp_error doubt = {0};
    if (result->n_parts && !result->is_partial && !has_news) {
        builds_graph ? check_parameters(result, &doubt)
                     : sp_fail(&doubt, "no point builds a graph, so there is nothing to prove");
    }
    if (doubt.message && !result->shard.count) {
        return sp_fail(error, "%s", doubt.message);
    }
    if (doubt.message) {
        SP_PUSH(&result->warnings, (struct sp_warning) {.message = sp_format("in this shard, %s", doubt.message)});
    }
    for (struct sp_subject * subject = result->subjects.items;
         subject < result->subjects.items + result->subjects.count; subject++) {
        if (!subject->is_split && !subject->builds_graph && !subject->undecided &&
            !any_has(&result->findings, subject->name) && !any_has(&result->accepted, subject->name)) {
            subject->undecided = "no point builds a graph";
            SP_PUSH(&result->undecided,
                    (struct sp_undecided) {.part = sp_format(SP_ARCH_PARAMETER "=%s", subject->name),
                                           .reason = subject->undecided,
                                           .points = json_pack("[o]", sp_piece_of_subject(subject->name))});
        }
    }
    return true;
}

void sp_verdict_give(struct sp_result * result) {
    for (struct sp_subject * subject = result->subjects.items;
         subject < result->subjects.items + result->subjects.count; subject++) {
        subject->verdict = any_has(&result->findings, subject->name)                        ? SP_FAILED
                           : subject->undecided                                             ? SP_UNKNOWN
                           : any_has(&result->accepted, subject->name) || subject->is_split ? SP_PASSED
                                                                                            : SP_PROVED;
    }
    bool is_no_proof =
        result->accepted.count || result->accepted_undecided.count || result->is_partial || result->shard.count;
    result->verdict = result->findings.count    ? SP_FAILED
                      : result->undecided.count ? SP_UNKNOWN
                      : is_no_proof             ? SP_PASSED
                                                : SP_PROVED;
}
