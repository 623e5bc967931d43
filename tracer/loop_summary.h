// Summarises a counting loop whose end depends on a parameter, where an assumption says that its iterations are alike.
//
// Every iteration is traced. In the second, the index is a fresh variable, and each condition must hold at all its
// values up to the end. The loop's last test is then left out, so the region takes in all longer runs of the loop.
#pragma once

#include "tracer/tracer.h"

// Literals without the index that together imply one with it. False if there are none.
bool sp_summary_eliminate(struct sp_literal literal, struct sp_literal ends[2]);
// The term with the index at 1, where that can be written. An address needs no more, since each iteration has its own
// elements, and nor does a value that is read after the iteration.
sp_term sp_summary_in_second(sp_term term);
// Of memory that is not the iteration's own element.
void sp_summary_note_write(uintptr_t address, size_t size);
// The loop in hand is followed iteration by iteration after all.
void sp_summary_give_up(void);
