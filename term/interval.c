#include "term/interval.h"

#include <stdint.h>

sp_int sp_int_gcd(sp_int a, sp_int b) {
    while (b) {
        sp_int rest = a % b;
        a = b;
        b = rest;
    }
    return sp_int_abs(a);
}

static bool is_word(sp_int number) {
    return number == (int64_t) number;
}

sp_int sp_int_floor(sp_int dividend, sp_int divisor) {
    if (divisor == 1 || !sp_int_is_finite(dividend)) {
        return dividend;
    }
    if (dividend >= 0 && is_word(dividend) && is_word(divisor)) { // many times quicker
        return (int64_t) dividend / (int64_t) divisor;
    }
    return dividend / divisor - (dividend % divisor < 0);
}

sp_int sp_int_ceil(sp_int dividend, sp_int divisor) {
    return -sp_int_floor(-dividend, divisor);
}

const char * sp_int_print(sp_int value, char buffer[SP_INT_DIGITS]) {
    char * start = buffer + SP_INT_DIGITS - 1;
    *start = '\0';
    sp_int rest = sp_int_abs(value);
    do {
        *--start = (char) ('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0) {
        *--start = '-';
    }
    return start;
}

// A lower end is never plus infinity, nor an upper end minus infinity.
static struct sp_interval proper(sp_int lo, sp_int hi) {
    return (struct sp_interval) {sp_int_min(lo, SP_INFINITY - 1), sp_int_max(hi, 1 - SP_INFINITY)};
}

static sp_int add_ends(sp_int a, sp_int b, sp_int unbounded) {
    sp_int sum;
    bool finite = sp_int_is_finite(a) && sp_int_is_finite(b) && !sp_add_overflows(a, b, &sum);
    return finite && sp_int_is_finite(sum) ? sum : unbounded;
}

struct sp_interval sp_interval_add(struct sp_interval a, struct sp_interval b) {
    return (struct sp_interval) {add_ends(a.lo, b.lo, -SP_INFINITY), add_ends(a.hi, b.hi, SP_INFINITY)};
}

static sp_int multiply_ends(sp_int a, sp_int b) {
    if (is_word(a) && is_word(b)) {
        return (sp_int) (int64_t) a * (int64_t) b;
    }
    sp_int product;
    if (sp_multiply_overflows(a, b, &product) || !sp_int_is_finite(product)) {
        return (a < 0) == (b < 0) ? SP_INFINITY : -SP_INFINITY;
    }
    return product;
}

struct sp_interval sp_interval_multiply(struct sp_interval a, struct sp_interval b) {
    sp_int p = multiply_ends(a.lo, b.lo), q = multiply_ends(a.lo, b.hi);
    sp_int r = multiply_ends(a.hi, b.lo), s = multiply_ends(a.hi, b.hi);
    return proper(sp_int_min(sp_int_min(p, q), sp_int_min(r, s)), sp_int_max(sp_int_max(p, q), sp_int_max(r, s)));
}

struct sp_interval sp_interval_scale(struct sp_interval a, sp_int factor, sp_int offset) {
    return sp_interval_add(sp_interval_multiply(a, sp_interval_at(factor)), sp_interval_at(offset));
}

struct sp_interval sp_interval_unscale(struct sp_interval a, sp_int factor, sp_int offset) {
    a = sp_interval_add(a, sp_interval_at(-offset));
    if (factor < 0) {
        a = (struct sp_interval) {-a.hi, -a.lo};
    }
    return (struct sp_interval) {sp_int_ceil(a.lo, sp_int_abs(factor)), sp_int_floor(a.hi, sp_int_abs(factor))};
}
