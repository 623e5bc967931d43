// Compiles a unit to unoptimised bitcode, once for each distinct preprocessed text.
#pragma once

#include "analyzer/source/cache.h"
#include "analyzer/source/toolchain.h"
#include "analyzer/source/unit.h"

// What is compiled for a unit: a key that stands for its bitcode, and the files that were read.
struct sp_compilation {
    struct sp_strings command;
    const struct sp_unit * unit;
    struct sp_key key;
    struct sp_strings inputs;
};

// Runs the preprocessor, unless a manifest in the cache shows that nothing it reads has changed. With `only_lists`, the
// system's files are not looked at, and the key is not to be used.
bool sp_compilation_prepare(const char * cache, const struct sp_unit * unit, bool only_lists,
                            struct sp_compilation * compilation, struct sp_error * error);
// The path of the bitcode, or NULL. `precompiled` is NULL, or the result of sp_header_precompile for the unit.
char * sp_compilation_bitcode(const char * cache, const struct sp_compilation * compilation, const char * precompiled,
                              struct sp_error * error);
// The header that a unit starts with, precompiled with its flags. NULL unless that means the same as including it.
char * sp_header_precompile(const char * cache, const struct sp_unit * unit);
