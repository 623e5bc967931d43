// Comments of the form `shapeproof: ignore[RULE] reason`, on a finding's line or a caller's, or alone on the line
// before.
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
// The one at the first of those lines that has any, or NULL.
struct sp_suppression * sp_suppressions_find(const struct sp_suppressions * suppressions, const char * rule,
                                             const struct sp_places * trace);
// The reason, or NULL.
const char * sp_suppressions_use(struct sp_suppressions * suppressions, const struct sp_finding * finding);
