// The constructor of ggml that a thread is in.
#pragma once

#include "runtime/preload/forward.h"

struct sp_construction {
    const char *function, *signature;
    const void * caller;
    const int64_t * words;
    const float * floats;
};

// NULL outside any.
const struct sp_construction * sp_construction_now(void);
// Reports a failed assertion or a trap in a constructor, before the program dies of it. For a harness, any other too.
void sp_catch_deaths(bool everywhere);
