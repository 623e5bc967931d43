// What --changed has to check.
#pragma once

#include "analyzer/plan/plan.h"
#include "analyzer/source/edits.h"

#define SP_DEFAULT_BUDGET 60.0

struct sp_selection {
    struct sp_strings files;    // that changed and that the check reads, or may
    struct sp_strings subjects; // that the change names, those of its model files first
    bool is_shared;             // it may matter to the others too
    double budget;              // 0 for none
};

bool sp_selection_make(const struct sp_plan * plan, const struct sp_edits * edits, struct sp_selection * selection,
                       struct sp_error * error);
