// One command of a compile database, as what clang needs to compile the same program.
#pragma once

#include "analyzer/source/unit.h"

enum sp_language { SP_LANGUAGE_OTHER, SP_LANGUAGE_C, SP_LANGUAGE_CPP, SP_LANGUAGE_HEADER };

struct sp_compile_command {
    struct sp_unit unit; // comes with its file and its directory
    enum sp_language language;
    const char * output; // absolute; may be NULL
};

// Adds the response files that it reads to `files`. A precompiled header is left as -include-pchPATH.
bool sp_compile_command_read(const struct sp_strings * words, struct sp_compile_command * command,
                             struct sp_strings * files, struct sp_error * error);
