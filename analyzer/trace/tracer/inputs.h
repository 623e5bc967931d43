// What a run depends on besides its parameters: the functions that it enters, and the files and variables that it
// reads.
#pragma once

#include "analyzer/trace/tracer/tracer.h"

void sp_inputs_init(struct sp_record * shared);
// Before each call of a function that is not traced.
void sp_inputs_note_call(const void * callee);
