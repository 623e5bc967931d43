// What a command asks for.
#pragma once

#include "analyzer/config/config.h"
#include "analyzer/gate/gate.h"

// Each text may be NULL.
struct sp_request {
    struct sp_strings harness, flags, rules;
    const char *build, *config, *arch, *backend, *cuda_arch, *as_of, *capture, *model, *arguments, *save_models,
        *certificate;
    const size_t * n_audits; // NULL if not given
    struct sp_bindings ranges;
    bool full, coverage, maps;
    double timeout, budget; // 0 if not given
    struct sp_gate_options gate;
    const char * changed; // the revision
    bool reuse;
    struct sp_shard shard;
    struct sp_strings lint_rules; // besides the usual ones
};
