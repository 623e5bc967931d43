#include "rules/rule.h"

const struct sp_rule_entry sp_rules[SP_N_RULES] = {
#define SP_RULE(constant, id, effect, ...) {id, SP_EFFECT_##effect, __VA_ARGS__},
#define SP_PASS(...)
#include "rules/rules.def"
#undef SP_PASS
#undef SP_RULE
};

const char * sp_violation_id(const struct sp_violation * violation) {
    return violation->project_id ? violation->project_id : sp_rules[violation->rule].id;
}

enum sp_effect sp_violation_effect(const struct sp_violation * violation) {
    return violation->is_silent      ? SP_EFFECT_WRONG
           : violation->project_id   ? SP_EFFECT_ABORTS
           : violation->is_uncertain ? SP_EFFECT_MAY_FAIL
                                     : sp_rules[violation->rule].effect;
}

const char * sp_effect_name(enum sp_effect effect) {
    static const char * const names[] = {[SP_EFFECT_ABORTS] = "aborts",
                                         [SP_EFFECT_WRONG] = "silently wrong",
                                         [SP_EFFECT_FALLS_BACK] = "falls back to the CPU",
                                         [SP_EFFECT_MAY_FAIL] = "may fail"};
    return names[effect];
}

bool sp_violate(const struct sp_check * check, const struct sp_violation * violation) {
    check->report(violation, check->context);
    return false;
}
