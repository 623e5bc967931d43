// What the rule book says of a node that is about to run.
#pragma once

#include "rules/node.h"

struct sp_ruling {
    bool is_valid;   // so a broken rule is only a limit of ggml's own kernels
    bool is_broken;  // an invalid node has no violation of its own if an operand is at fault
    bool falls_back; // ggml's CUDA backend would leave it to the CPU
    struct sp_violation violation;
};

struct sp_ruling sp_rule_on(const struct sp_tensor * node, const struct sp_target * target);
// Only the kernels' rules, for a node that the plan found valid.
struct sp_ruling sp_rule_on_valid(const struct sp_tensor * node, const struct sp_target * target);
