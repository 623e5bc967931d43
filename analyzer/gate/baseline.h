// The findings and undecided parts that a project has accepted for now. docs/gate.md has the format.
#pragma once

#include "analyzer/result/result.h"

#define SP_BASELINE_FILE ".shapeproof-baseline.json"
// As a struct sp_output. Reading it has shown that it is a baseline.
#define SP_BASELINE_OUTPUT(path) ((struct sp_output) {path, "baseline", "*"})

enum { SP_BASELINE_VERSION = 1, SP_MAX_BASELINE_BYTES = 256 << 20 };

// What a file holds of one check.
struct sp_baseline {
    const char *path, *folder, *root, *name;
    json_t * document;
    struct sp_strings subjects;
    struct sp_findings findings; // with relative files, and no lines
    json_t * undecided;          // points
};

// It is empty if there is no file and `may_be_absent`.
bool sp_baseline_read(const char * path, bool may_be_absent, struct sp_title title, struct sp_baseline * baseline,
                      struct sp_error * error);
// Replaces what it holds of the result's architectures with the result's findings and undecided parts.
bool sp_baseline_write(struct sp_baseline * baseline, const struct sp_result * result, struct sp_error * error);
// The entry with the same anchor, or NULL.
struct sp_finding * sp_baseline_find(const struct sp_baseline * baseline, const struct sp_finding * finding);
