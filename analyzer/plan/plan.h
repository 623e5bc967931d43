// Combines a request, a configuration file, a profile and a compile database into what is built and what is covered.
#pragma once

#include "analyzer/prove/prove.h"

#define SP_DEFAULT_TIMEOUT 120.0

// Each text may be NULL.
struct sp_request {
    struct sp_strings harness, flags, rules;
    const char *build, *config, *arch, *backend, *cuda_arch, *as_of, *capture, *model, *arguments, *save_models;
    struct sp_bindings ranges;
    bool full, coverage;
    double timeout; // 0 if not given
};

// Bad input is the only way to fail. `result` comes with its root.
bool sp_check_harness(const struct sp_request * request, const char * cache, struct sp_result * result,
                      struct sp_error * error);
