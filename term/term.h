// Terms: polynomials over the parameters and a few other atoms, each stored once.
// They denote mathematical integers and have a value at every point. Nothing here calls malloc, because the same
// code runs inside traced programs and their signal handlers.
#pragma once

#include "term/interval.h"

#include <stddef.h>
#include <stdint.h>

// 0 is no term: what a constructor returns past a limit, and passes on when given it.
typedef uint32_t sp_term;

enum { SP_MAX_PARAMETERS = 64, SP_MAX_TERMS = 1 << 22, SP_MAX_ADDENDS = 32, SP_MAX_DEGREE = 8, SP_MAX_DEPTH = 100 };

enum sp_term_kind {
    SP_TERM_SUM,       // constant + addends; a lone monomial is never wrapped in one
    SP_TERM_PRODUCT,   // an atom times a monomial of atoms that are no older
    SP_TERM_PARAMETER, // number `constant`
    SP_TERM_QUOTIENT,  // rounded down; 0 unless the divisor is positive
    SP_TERM_MIN,
    SP_TERM_MAX,
    SP_TERM_CHOOSE, // operands[0] ? operands[1] : operands[2]
    SP_TERM_WITHIN, // 1 if operands[0] lies in `range`, else 0
    SP_TERM_AND,    // 1 if neither operand is 0, else 0
    SP_TERM_FLOAT,  // a constant code, and one or two operands; see floating.h
    SP_TERM_OPAQUE, // some function of its operands, or with none, of all parameters; never part of another kind
};

struct sp_addend {
    sp_int coefficient;
    sp_term monomial;
};

struct sp_node {
    sp_int constant;
    struct sp_interval range;
    uint64_t parameters; // bit i: depends on parameter i
    const struct sp_addend * addends;
    uint32_t n_addends;
    sp_term operands[3];
    sp_term next_in_bucket;
    uint16_t kind, depth;
    bool has_floats; // somewhere in it
};

struct sp_terms {
    struct sp_node * nodes;
    struct sp_addend * addends;
    sp_term * buckets;
    uint32_t count, n_addends;
};

// Any term, written out as a sum ordered by monomial.
struct sp_sum {
    sp_int constant;
    uint32_t count;
    bool overflowed;
    struct sp_addend addends[SP_MAX_ADDENDS];
};

// Zeroed address space that costs memory only where it is touched.
void * sp_reserve(size_t count, size_t size);
#define SP_RESERVE_ADVICE "lift `ulimit -v` and `ulimit -d`, and do not set vm.overcommit_memory to 2"

// The tracer has neither of these.
void sp_release(void * memory);
void sp_terms_release(struct sp_terms * terms);

void sp_terms_init(struct sp_terms * terms);

sp_term sp_term_constant(struct sp_terms * terms, sp_int value);
sp_term sp_term_parameter(struct sp_terms * terms, unsigned index);
sp_term sp_term_atom(struct sp_terms * terms, enum sp_term_kind kind, sp_term a, sp_term b, sp_term c);
sp_term sp_term_within(struct sp_terms * terms, sp_term operand, struct sp_interval range);
sp_term sp_term_combine(struct sp_terms * terms, sp_term a, sp_int factor, sp_term b); // a + factor * b
sp_term sp_term_scale(struct sp_terms * terms, sp_term a, sp_int factor, sp_int offset);
sp_term sp_term_multiply(struct sp_terms * terms, sp_term a, sp_term b);

void sp_term_expand(const struct sp_terms * terms, sp_term term, struct sp_sum * sum);
void sp_sum_add(struct sp_sum * sum, sp_int coefficient, sp_term monomial); // monomial 0 is the constant
sp_term sp_term_from_sum(struct sp_terms * terms, const struct sp_sum * sum);

// The atoms of a monomial, oldest first; and back, from atoms in any order. The empty monomial is 0.
size_t sp_monomial_factors(const struct sp_terms * terms, sp_term monomial, sp_term factors[SP_MAX_DEGREE]);
sp_term sp_monomial_from_factors(struct sp_terms * terms, sp_term * factors, size_t count);

static inline bool sp_term_is_constant(const struct sp_terms * terms, sp_term term) {
    return term && terms->nodes[term].kind == SP_TERM_SUM && terms->nodes[term].n_addends == 0;
}
