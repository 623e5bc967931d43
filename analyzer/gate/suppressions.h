// Comments of the form `shapeproof: ignore[RULE] reason`, on a finding's line or alone on the line before.
#pragma once

#include "analyzer/result/finding.h"

struct sp_suppression {
    const char *rule, *reason;
    struct sp_place place;
    int target; // the line that it is about
    bool is_used;
};

struct sp_suppressions {
    struct SP_LIST(struct sp_suppression) all;
    struct sp_strings files; // that were read
};

// False if one of the file's is malformed.
bool sp_suppressions_read(struct sp_suppressions * suppressions, const char * file, const char * root,
                          struct sp_error * error);
// The reason, or NULL.
const char * sp_suppressions_use(struct sp_suppressions * suppressions, const struct sp_finding * finding);
