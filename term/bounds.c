#include "term/bounds.h"

#include "term/floating.h"

static struct sp_interval truth_of(bool may_be_false, bool may_be_true) {
    return (struct sp_interval) {!may_be_false, may_be_true};
}

static bool is_zero(struct sp_interval a) {
    return a.lo == 0 && a.hi == 0;
}

static struct sp_interval quotient_bounds(struct sp_interval x, struct sp_interval y) {
    if (y.lo <= 0) {
        return y.hi <= 0 ? sp_interval_at(0) : sp_interval_hull(x, sp_interval_at(0));
    }
    return (struct sp_interval) {sp_int_floor(x.lo, x.lo < 0 ? y.lo : y.hi),
                                 sp_int_floor(x.hi, x.hi < 0 ? y.hi : y.lo)};
}

struct sp_interval sp_atom_bounds(const struct sp_node * node, const struct sp_interval operands[3]) {
    struct sp_interval x = operands[0], y = operands[1];
    switch ((enum sp_term_kind) node->kind) {
    case SP_TERM_PRODUCT:
        return sp_interval_multiply(x, y);
    case SP_TERM_QUOTIENT:
        return quotient_bounds(x, y);
    case SP_TERM_MIN:
        return (struct sp_interval) {sp_int_min(x.lo, y.lo), sp_int_min(x.hi, y.hi)};
    case SP_TERM_MAX:
        return (struct sp_interval) {sp_int_max(x.lo, y.lo), sp_int_max(x.hi, y.hi)};
    case SP_TERM_CHOOSE:
        return is_zero(x) ? operands[2] : sp_interval_has(x, 0) ? sp_interval_hull(y, operands[2]) : y;
    case SP_TERM_WITHIN:
        return truth_of(!sp_interval_contains(node->range, x), !sp_interval_is_empty(sp_interval_meet(node->range, x)));
    case SP_TERM_AND:
        return truth_of(sp_interval_has(x, 0) || sp_interval_has(y, 0), !is_zero(x) && !is_zero(y));
    case SP_TERM_FLOAT:
        return sp_float_bounds((unsigned) x.lo, y, operands[2]);
    case SP_TERM_SUM:
    case SP_TERM_PARAMETER:
    case SP_TERM_OPAQUE:
        break;
    }
    return SP_EVERYTHING;
}
