// Which call made each tensor. Only the preloaded library sees those calls.
#pragma once

#include "base/text.h"

struct sp_maker {
    const void * tensor;
    const char * function; // of ggml
    const void * caller;   // a return address
};

void sp_maker_note(struct sp_maker maker);
// Empty if it is not known; old entries are overwritten.
struct sp_maker sp_maker_of(const void * tensor);
// "FILE:LINE:COLUMN in FUNCTION", or without debug information "LIBRARY+0xOFFSET in FUNCTION". The caller frees it.
// Each call may start the symbolizer, unless it is `quick`.
char * sp_describe_caller(const void * caller, bool quick);
// Reports and captures get passed around, so the values of options such as --api-key are left out.
struct sp_strings sp_command_line(void);
