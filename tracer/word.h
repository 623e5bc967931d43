// Machine words as terms: their wrapping, their signs and their bits.
#pragma once

#include "tracer/tracer.h"

// The term of a value whose shadow is not opaque, checked against the value; a constant if the shadow is 0.
sp_term sp_word_term(sp_term shadow, uint64_t value, unsigned width);
// The shadow for a result: 0 for a constant, and if no term could be made, an opaque one over the operands.
sp_term sp_word_shadow(sp_term result, sp_term a, sp_term b);
struct sp_interval sp_word_range(unsigned width, bool is_signed);
// A term that is not just congruent to the word but equal to it. May add the number of wraps to the region.
sp_term sp_word_fit(sp_term term, unsigned width, bool is_signed);
// Rounds down; the divisor is positive.
sp_term sp_word_divide(sp_term dividend, sp_term divisor);
sp_term sp_word_shift_right(sp_term term, unsigned bits);
// 1 where the literal holds, else 0.
sp_term sp_word_condition(sp_term term, struct sp_interval range, bool outside);
// SP_AND, SP_OR or SP_XOR; 0 if the result has no formula.
sp_term sp_word_bitwise(enum sp_operator op, sp_term a, sp_term b, unsigned width);

// The division that made a quotient, if there is one in the term.
bool sp_word_find_rounding(sp_term term, struct sp_stack * stack);
void sp_word_note_rounding(sp_term term);
