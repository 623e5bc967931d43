// A compile database, as the units that clang can compile.
#pragma once

#include "analyzer/source/unit.h"

struct sp_database {
    const char * path;
    struct sp_units units;       // sorted by file, each file once
    struct sp_strings all_files; // those for other compilers too
};

// `build` is the folder of a compile_commands.json, or that file.
bool sp_database_read(const char * build, struct sp_database * database, struct sp_error * error);
// The first unit whose path ends with a slash and `suffix`, or NULL.
const struct sp_unit * sp_database_find(const struct sp_database * database, const char * suffix);
