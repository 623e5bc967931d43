// The command that compiles a unit, and all that its result depends on.
#pragma once

#include "analyzer/source/cache.h"
#include "analyzer/source/toolchain.h"
#include "analyzer/source/unit.h"

// What is compiled for a unit: a key that stands for its bitcode, and the files that were read.
struct sp_compilation {
    struct sp_strings command;
    const struct sp_unit * unit;
    struct sp_key key;
    struct sp_strings inputs;  // its source and its headers
    struct sp_strings lookups; // other paths that the preprocessor read or looked for
    bool has_unseen_inputs;    // so nothing that is kept of it holds for another check
};

// Runs the preprocessor, unless a manifest in the cache shows that nothing it reads has changed. With `only_lists`, the
// system's files are not looked at, and the key is not to be used.
bool sp_compilation_prepare(const char * cache, const struct sp_unit * unit, bool only_lists,
                            struct sp_compilation * compilation, struct sp_error * error);
// Runs the command with more arguments.
bool sp_compilation_run(const struct sp_compilation * compilation, const struct sp_strings * more,
                        struct sp_error * error);
// The manifest's path, which stands for the whole command.
char * sp_compilation_manifest(const char * cache, const struct sp_compilation * compilation);
