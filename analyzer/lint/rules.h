// The rules that need only source text. One whose `options` is not empty is off by default.
#pragma once

#include "rules/rule.h"

enum sp_lint_rule {
    SP_LINT_BYTES,
    SP_LINT_STRIDE_AXIS,
    SP_LINT_STRIDE_TENSOR,
    SP_LINT_NARROW,
    SP_LINT_TYPE_SIZE,
    SP_LINT_SHAPE,
    SP_N_LINT_RULES
};

extern const struct sp_rule_entry sp_lint_rules[SP_N_LINT_RULES];

// The rule book's, and then these. NULL past the last.
const struct sp_rule_entry * sp_any_rule_at(size_t index);
// NULL if there is none.
const struct sp_rule_entry * sp_any_rule_find(const char * id);
