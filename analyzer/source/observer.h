// Which paths child processes look up, as the kernel sees it: a proof depends on what was absent too.
#pragma once

#include "base/text.h"

enum { SP_LOOKUP_PATH = 'f', SP_LOOKUP_LISTING = 'd', SP_LOOKUP_PROGRAM = 'x' };

struct sp_lookups {
    struct sp_strings entries; // each a kind and an absolute path
    bool is_incomplete;        // as where the kernel has no seccomp notifications
};

// Calls `work(context)` on another thread, and observes the processes that it and its threads start.
struct sp_lookups sp_observe(void (*work)(void * context), void * context);
// Whether a path is of the loader, of the system's libraries, or describes the machine or the process.
bool sp_is_machine_path(const char * path);
