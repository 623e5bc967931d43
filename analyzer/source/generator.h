// The build system that wrote a compile database, and whether its own files have changed since.
#pragma once

#include "base/text.h"

struct sp_generator {
    const char * folder;      // of the build; NULL if it is not CMake's or Meson's
    struct sp_strings inputs; // the files that decide what the database says
    bool is_cmake;
};

// `directories` are those of the database's commands.
struct sp_generator sp_generator_find(const char * database, const struct sp_strings * directories);
// Has CMake or Meson write the database again if one of the inputs is newer, and refuses any other that is stale.
bool sp_generator_refresh(const struct sp_generator * generator, const char * database, bool * was_stale,
                          struct sp_error * error);
