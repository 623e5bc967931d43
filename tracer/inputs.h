// What a run depends on besides its parameters and its files: the functions that it enters, and the variables that it
// reads.
#pragma once

#include "tracer/tracer.h"

void sp_inputs_init(struct sp_record * shared);
