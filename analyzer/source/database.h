// A compile database, as the units that clang can compile.
#pragma once

#include "analyzer/source/unit.h"

enum { SP_MAX_DATABASE_BYTES = 1 << 30 };

struct sp_database {
    const char * path;
    struct sp_units units;           // sorted by file; a file that is compiled in several ways is there for each
    struct sp_strings all_files;     // those for other compilers too
    struct sp_strings build_files;   // that decide what it says
    struct sp_strings device_macros; // ggml's -D flags for those other compilers
};

// `build` is the folder of a compile_commands.json, or that file. One that is stale is generated again, or refused.
bool sp_database_read(const char * build, struct sp_database * database, struct sp_error * error);
// The first unit whose path ends with a slash and `suffix`, or NULL.
const struct sp_unit * sp_database_find(const struct sp_database * database, const char * suffix);
