// Compiles a unit to unoptimised bitcode, once for each distinct preprocessed text.
#pragma once

#include "analyzer/source/compilation.h"

// The path of the bitcode, or NULL. `precompiled` is NULL, or the result of sp_header_precompile for the unit.
char * sp_compilation_bitcode(const char * cache, const struct sp_compilation * compilation, const char * precompiled,
                              struct sp_error * error);
// The header that a unit starts with, precompiled with its flags. NULL unless that means the same as including it.
char * sp_header_precompile(const char * cache, const struct sp_unit * unit);
