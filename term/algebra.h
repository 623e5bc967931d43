// Other ways to write a term. Each holds at every point, except where a condition is stated.
#pragma once

#include "term/term.h"

// factor * primitive + offset, where the primitive has no constant, no common divisor and a positive first
// coefficient. The primitive of a constant is 0.
struct sp_affine {
    sp_int factor, offset;
    sp_term primitive;
};

// factor * (dividend % divisor) + rest, for the operands of `quotient`, where the divisor is positive.
struct sp_remainder {
    sp_int factor;
    sp_term quotient, rest;
};

struct sp_affine sp_term_affine(struct sp_terms * terms, sp_term term);
bool sp_term_find_remainder(struct sp_terms * terms, sp_term term, struct sp_remainder * remainder);

// The atoms that a term's monomials are made of, each once, newest first.
enum { SP_MAX_ATOMS = SP_MAX_ADDENDS * SP_MAX_DEGREE };
size_t sp_term_atoms(const struct sp_terms * terms, sp_term term, sp_term atoms[SP_MAX_ATOMS]);
// Replaces an atom where it is a factor of a monomial, not inside other atoms.
sp_term sp_term_substitute(struct sp_terms * terms, sp_term term, sp_term atom, sp_term replacement);
// The q with q * divisor = dividend as polynomials, or 0 if none is found.
sp_term sp_term_divide_exactly(struct sp_terms * terms, sp_term dividend, sp_term divisor);
// Long division that passes over what does not divide. It is exact where that one is, and promises nothing elsewhere.
sp_term sp_term_divide_roughly(struct sp_terms * terms, sp_term dividend, sp_term divisor);
// The quotient rounded down, where the divisor is positive.
sp_term sp_term_floor(struct sp_terms * terms, sp_term dividend, sp_term divisor);
// A term congruent to this one, with coefficients nearest to 0.
sp_term sp_term_reduce(struct sp_terms * terms, sp_term term, sp_int modulus);
