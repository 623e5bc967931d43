// Combines a request, a configuration file, a profile and a compile database into what is built and what is covered.
#pragma once

#include "analyzer/prove/prove.h"

#define SP_DEFAULT_TIMEOUT 120.0

// Each text may be NULL.
struct sp_request {
    struct sp_strings harness, flags;
    const char *build, *config, *arch, *backend, *cuda_arch, *as_of;
    struct sp_bindings ranges;
    bool full;
    double timeout; // 0 if not given
};

// Never fails: bad input gives the verdict SP_ERROR.
struct sp_result sp_check(const struct sp_request * request);
