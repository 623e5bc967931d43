// Applies the rules to captured graphs.
#pragma once

#include "analyzer/prove/result.h"

// Each may be NULL. Without a backend, each node has the one that it ran on.
struct sp_capture_options {
    const char *backend, *cuda_arch, *as_of;
    const char * rules; // a shared library
};

bool sp_captures_check(const struct sp_strings * paths, const struct sp_capture_options * options,
                       struct sp_result * result, struct sp_error * error);
