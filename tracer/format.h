// printf formats: which of their arguments are strings.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

// The arguments come from `list`, or if that is NULL from the slots from `first_slot` on.
// `visit` gets each string and the most bytes that are read of it. False for %n and for numbered arguments.
bool sp_format_visit_strings(const char * format, uint32_t first_slot, va_list * list,
                             void (*visit)(const char * text, uint64_t limit));
