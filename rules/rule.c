#include "rules/rule.h"

const char * sp_rule_id(enum sp_rule rule) {
    static const char * const ids[] = {
#define SP_RULE(constant, id) id,
#include "rules/rules.def"
#undef SP_RULE
    };
    return ids[rule];
}

bool sp_violate(const struct sp_check * check, const struct sp_violation * violation) {
    check->report(violation, check->context);
    return false;
}
