// Applies the source rules to files, with no harness and no build.
#pragma once

#include "analyzer/lint/rules.h"
#include "analyzer/result/evidence.h"
#include "analyzer/source/unit.h"

struct sp_lint_job {
    struct sp_unit unit;
    bool may_not_parse; // its flags are only a neighbour's, so an error gives a warning
};

struct sp_lint_jobs SP_LIST(struct sp_lint_job);

// Bit i of `rules` turns on rule i.
struct sp_evidence sp_lint_files(const struct sp_lint_jobs * jobs, unsigned rules, const char * root,
                                 struct sp_error * error);
