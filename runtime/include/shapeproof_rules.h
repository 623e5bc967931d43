// For a C file with rules for a project's own operations. rules/tensor.h has the node and its predicates.
#pragma once

#include "rules/rule.h"

// Called for each node that computes something and passes the built-in rules. Returns whether its own hold.
// check->target says which backends are meant.
bool sp_project_rules(const struct sp_check * check, const struct sp_tensor * node);

// Evaluates to `holds`. The last arguments are up to three tensors to show, as {"role", tensor}.
#define SP_PROJECT_RULE(check, holds, id, message, ...)                                                                \
    ((holds) ? true : sp_violate(check, &(struct sp_violation) {SP_N_RULES, message, {__VA_ARGS__}, false, id, false}))
