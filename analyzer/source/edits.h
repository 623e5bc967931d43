// What git says has changed.
#pragma once

#include "base/map.h"
#include "base/text.h"

// Those with which a hook's git commands find the repository and the index of the commit that is being made.
#define SP_GIT_VARIABLES                                                                                               \
    SP_STRINGS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")

struct sp_repository {
    const char *top, *base;
    bool is_current; // that of the current directory, which git's variables are about
};

struct sp_edits {
    struct sp_strings files;     // absolute; those that are gone too
    struct sp_strings untracked; // and not ignored
    struct sp_map tracked;
    struct SP_LIST(struct sp_repository) repositories;
};

// From where `revision` and HEAD parted to the working tree, with its submodules. The repository is that of the current
// directory if `folder` lies in it, and else that of `folder`.
bool sp_edits_read(const char * folder, const char * revision, struct sp_edits * edits, struct sp_error * error);
bool sp_edits_track(const struct sp_edits * edits, const char * path);
// The runs of lines in which a file now differs, both ends included.
struct sp_hunk {
    int first, last;
};

struct sp_hunks SP_LIST(struct sp_hunk);

struct sp_hunks sp_edits_hunks(const struct sp_edits * edits, const char * file, struct sp_error * error);
// The changed lines of C and C++ files, each run after the line that git takes for its function.
const char * sp_edits_patch(const struct sp_edits * edits, struct sp_error * error);
