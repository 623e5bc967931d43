// Integers wide enough for any product of two machine words, and intervals of them.
#pragma once

#include <stdbool.h>

typedef __int128 sp_int;

// clang-tidy 21 crashes on these builtins at 128 bits, so it is shown functions without a body.
#ifdef __clang_analyzer__
bool sp_add_overflows(sp_int a, sp_int b, sp_int * sum);
bool sp_multiply_overflows(sp_int a, sp_int b, sp_int * product);
#else
#define sp_add_overflows __builtin_add_overflow
#define sp_multiply_overflows __builtin_mul_overflow
#endif

// As an end of an interval, plus or minus this means that there is no bound.
#define SP_INFINITY ((sp_int) (~(unsigned __int128) 0 >> 1))
#define SP_EVERYTHING ((struct sp_interval) {-SP_INFINITY, SP_INFINITY})

struct sp_interval {
    sp_int lo, hi;
};

static inline sp_int sp_int_min(sp_int a, sp_int b) {
    return a < b ? a : b;
}

static inline sp_int sp_int_max(sp_int a, sp_int b) {
    return a > b ? a : b;
}

static inline sp_int sp_int_abs(sp_int a) {
    return a < 0 ? -a : a;
}

static inline bool sp_int_is_finite(sp_int a) {
    return a > -SP_INFINITY && a < SP_INFINITY;
}

static inline bool sp_interval_is_empty(struct sp_interval a) {
    return a.lo > a.hi;
}

static inline bool sp_interval_has(struct sp_interval a, sp_int value) {
    return a.lo <= value && value <= a.hi;
}

static inline bool sp_interval_contains(struct sp_interval outer, struct sp_interval inner) {
    return outer.lo <= inner.lo && inner.hi <= outer.hi;
}

static inline struct sp_interval sp_interval_at(sp_int value) {
    return (struct sp_interval) {value, value};
}

static inline struct sp_interval sp_interval_meet(struct sp_interval a, struct sp_interval b) {
    return (struct sp_interval) {sp_int_max(a.lo, b.lo), sp_int_min(a.hi, b.hi)};
}

static inline struct sp_interval sp_interval_hull(struct sp_interval a, struct sp_interval b) {
    return (struct sp_interval) {sp_int_min(a.lo, b.lo), sp_int_max(a.hi, b.hi)};
}

sp_int sp_int_gcd(sp_int a, sp_int b);
// These round down and up; the divisor is positive, and an infinite dividend stays infinite.
sp_int sp_int_floor(sp_int dividend, sp_int divisor);
sp_int sp_int_ceil(sp_int dividend, sp_int divisor);
enum { SP_INT_DIGITS = 42 };
const char * sp_int_print(sp_int value, char buffer[SP_INT_DIGITS]);

// An end that overflows is widened, never wrapped.
struct sp_interval sp_interval_add(struct sp_interval a, struct sp_interval b);
struct sp_interval sp_interval_multiply(struct sp_interval a, struct sp_interval b);
struct sp_interval sp_interval_scale(struct sp_interval a, sp_int factor, sp_int offset);
// All x for which factor * x + offset lies in `a`. The factor is not 0.
struct sp_interval sp_interval_unscale(struct sp_interval a, sp_int factor, sp_int offset);
