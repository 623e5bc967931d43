// The rules, and how a broken one is reported.
#pragma once

#include "rules/history.h"
#include "rules/tensor.h"

enum sp_rule {
#define SP_RULE(constant, id) SP_RULE_##constant,
#include "rules/rules.def"
#undef SP_RULE
    SP_N_RULES
};

enum { SP_MAX_ROLES = 3 };

struct sp_role {
    const char * name;
    const struct sp_tensor * tensor;
};

struct sp_violation {
    enum sp_rule rule;
    const char * message;
    struct sp_role roles[SP_MAX_ROLES];
};

// Whose rules apply. The CPU's always do, since every other backend falls back on it.
struct sp_target {
    int cuda_arch; // compute capability, such as 90; 0 without CUDA
    bool has[SP_N_CHANGES];
};

struct sp_check {
    const struct sp_target * target;
    void (*report)(const struct sp_violation * violation, void * context);
    void * context;
};

const char * sp_rule_id(enum sp_rule rule);
bool sp_violate(const struct sp_check * check, const struct sp_violation * violation); // returns false

// Evaluates to `holds`. The last arguments are the tensors to show, as {"role", tensor}.
#define SP_REQUIRE(check, holds, rule, message, ...)                                                                   \
    ((holds) ? true : sp_violate(check, &(struct sp_violation) {SP_RULE_##rule, message, {__VA_ARGS__}}))
