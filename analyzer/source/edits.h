// What git says has changed.
#pragma once

#include "base/text.h"

struct sp_edits {
    struct sp_strings files;     // absolute; those that are gone too
    struct sp_strings untracked; // and not ignored
    const char *top, *base;      // the repository, and the commit
};

// From where `revision` and HEAD parted to the working tree of the repository that has `folder`.
bool sp_edits_read(const char * folder, const char * revision, struct sp_edits * edits, struct sp_error * error);
// The changed lines of C and C++ files, each run after the line that git takes for its function. NULL on failure.
const char * sp_edits_patch(const struct sp_edits * edits, struct sp_error * error);
