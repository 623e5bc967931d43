// Tells a 32-bit value from the number that it stands for.
#pragma once

#include "term/term.h"

// The term's value is about to be used as a word of this kind. Ends the run if it has overflowed, and that was asked
// for.
void sp_overflow_check(sp_term term, unsigned width, bool is_signed);
