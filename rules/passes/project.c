// The rules that a project gives for its own operations.
#include "rules/graph.h"

bool sp_pass_project(struct sp_visit * visit) {
    const struct sp_target * target = visit->check.target;
    return !visit->computes || !target->project_rules || target->project_rules(&visit->check, visit->node);
}
