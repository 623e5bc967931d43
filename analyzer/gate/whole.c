#include "analyzer/gate/whole.h"
#include "analyzer/config/config.h"
#include "analyzer/result/points.h"

static bool check_parameters(const struct sp_scope * scope, struct sp_error * error) {
    struct sp_strings asked = {0};
    for (size_t i = 0; i < scope->settings.count; i++) {
        for (size_t j = 0; j < scope->settings.items[i].ranges.count; j++) {
            sp_strings_add_once(&asked, scope->settings.items[i].ranges.items[j].name);
        }
    }
    struct sp_bindings given = {0};
    for (size_t i = 0; i < scope->parameters.count; i++) {
        sp_bindings_set(&given, scope->parameters.items[i], "");
    }
    return sp_bindings_check(&given, &asked, "the harness asks for", error);
}

bool sp_whole_check(const struct sp_evidence * evidence, struct sp_error * error) {
    bool builds_graph = false;
    for (size_t i = 0; i < evidence->scope.settings.count; i++) {
        builds_graph |= evidence->scope.settings.items[i].reached_graph;
    }
    return !evidence->stats.n_parts || evidence->findings.count || evidence->undecided.count ||
           (builds_graph ? check_parameters(&evidence->scope, error)
                         : sp_fail(error, "no point builds a graph, so there is nothing to prove"));
}

void sp_whole_add_idle_subjects(struct sp_evidence * evidence) {
    const struct sp_subjects * subjects = &evidence->scope.subjects;
    for (struct sp_subject * subject = subjects->items; subject < subjects->items + subjects->count; subject++) {
        if (!subject->is_split && !subject->builds_graph && !subject->undecided.kind &&
            !sp_findings_name(&evidence->findings, subject->name)) {
            subject->undecided = SP_REMARK(NO_GRAPH, NULL);
            SP_PUSH(&evidence->undecided,
                    (struct sp_undecided) {SP_REMARK(SUBJECTS, subject->name), subject->undecided,
                                           .points = json_pack("[o]", sp_piece_of_subject(subject->name))});
        }
    }
}
