// A backend may call more of its vendor's interface than has a stand-in, or have a file that is no host code. Only the
// runs that get there are undecided.
#pragma once

#include "base/text.h"

// Those that the linker names, with --no-demangle.
struct sp_strings sp_missing_symbols(const char * linker_output);

// A string for the assembler, with its NUL.
char * sp_assembly_text(const char * text);

// Assembly that defines each symbol that the linker missed as a function that says so. `compile_error` may be NULL.
char * sp_missing_definitions(const struct sp_strings * symbols, const char * compile_error);
