// The one writer of the files that a user names.
#pragma once

#include "base/text.h"

struct sp_output {
    const char *path, *kind;
    const char * start; // a shell pattern for the first bytes of a file of that kind
};

// Whether it is a pipe, a device or an open descriptor. Those are written through, and never read or replaced.
bool sp_output_is_stream(const char * path);
// A descriptor that appends to a stream or a file, or -1.
int sp_output_open(const char * path, struct sp_error * error);
// False if it cannot be written, or is a file of another kind. It changes nothing, so it can come before the work.
bool sp_output_check(struct sp_output output, struct sp_error * error);
// Readers see all of the old file or all of the new. A link to it, and its permissions, stay.
bool sp_output_write(struct sp_output output, const void * data, size_t size, struct sp_error * error);
// Keeps out other processes that lock the same file, until the descriptor is closed.
int sp_output_lock(const char * path);
