// Files that are built into the program by bazel/embed.bzl.
#pragma once

#include <stddef.h>

// A table of these ends with an empty row.
struct sp_embedded {
    const char * path; // in the repository
    const char * data; // with a NUL added
    size_t size;
};
