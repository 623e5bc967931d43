// The rules, and how a broken one is reported.
#pragma once

#include "rules/history.h"
#include "rules/tensor.h"

enum sp_rule {
#define SP_RULE(constant, ...) SP_RULE_##constant,
#define SP_PASS(...)
#include "rules/rules.def"
#undef SP_PASS
#undef SP_RULE
    SP_N_RULES
};

enum sp_effect {
    SP_EFFECT_ABORTS, // or faults, or fails to launch
    SP_EFFECT_WRONG,  // with no error
    SP_EFFECT_FALLS_BACK,
    SP_EFFECT_MAY_FAIL, // by the data, or by cuBLAS's choice of kernel
};

struct sp_rule_entry {
    const char * id;
    enum sp_effect effect;
    const char *reason, *example, *options, *fix;
};

extern const struct sp_rule_entry sp_rules[SP_N_RULES];

enum { SP_MAX_ROLES = 3 };

struct sp_role {
    const char * name;
    const struct sp_tensor * tensor;
};

struct sp_backend;

struct sp_violation {
    enum sp_rule rule;
    const char * message;
    struct sp_role roles[SP_MAX_ROLES];
    bool is_silent;                    // it gives a wrong result, though its rule usually aborts
    const char * project_id;           // if not NULL, the rule is a project's own
    bool is_uncertain;                 // it may also pass
    const struct sp_backend * backend; // whose kernels it is about, or NULL
    bool is_declined;                  // it follows from that backend's not taking the node
};

struct sp_check;

enum sp_backend_id {
#define SP_BACKEND(name, device) SP_BACKEND_##name,
#include "rules/backends.def"
#undef SP_BACKEND
    SP_N_BACKENDS
};

// Whose rules apply. With no backend, only the general rules do.
struct sp_target {
    // 0 for a backend that is not meant. Else what tells its devices apart, such as CUDA's compute capability, or 1.
    // The CPU's rules apply in any case to what another backend declines.
    union {
        int devices[SP_N_BACKENDS];
        struct {
#define SP_BACKEND(name, device) int device;
#include "rules/backends.def"
#undef SP_BACKEND
        };
    };
    unsigned missing;   // bit i: the ggml lacks change i
    unsigned uncertain; // bit i: its source does not show whether it has change i
    bool (*project_rules)(const struct sp_check * check, const struct sp_tensor * node); // may be NULL
};

struct sp_check {
    const struct sp_target * target;
    void (*report)(const struct sp_violation * violation, void * context);
    void * context;
};

static inline bool sp_target_has(const struct sp_target * target, enum sp_change change) {
    return !(target->missing >> change & 1);
}

const char * sp_violation_id(const struct sp_violation * violation);
enum sp_effect sp_violation_effect(const struct sp_violation * violation);
const char * sp_effect_name(enum sp_effect effect);
bool sp_violate(const struct sp_check * check, const struct sp_violation * violation); // returns false

// Each evaluates to `holds`. The last arguments are the tensors to show, as {"role", tensor}.
#define SP_REQUIRE_AS(check, holds, rule, message, silent, uncertain, ...)                                             \
    ((holds) ? true                                                                                                    \
             : sp_violate(check, &(struct sp_violation) {                                                              \
                                     rule, message, {__VA_ARGS__}, silent, NULL, uncertain, NULL, false}))
#define SP_REQUIRE(check, holds, rule, message, ...)                                                                   \
    SP_REQUIRE_AS(check, holds, SP_RULE_##rule, message, false, false, __VA_ARGS__)
#define SP_REQUIRE_SILENTLY(check, holds, rule, message, ...)                                                          \
    SP_REQUIRE_AS(check, holds, SP_RULE_##rule, message, true, false, __VA_ARGS__)
#define SP_REQUIRE_FOR_SAFETY(check, holds, rule, message, ...)                                                        \
    SP_REQUIRE_AS(check, holds, SP_RULE_##rule, message, false, true, __VA_ARGS__)
