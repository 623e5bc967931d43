// A short description of where a finding happens.
//
// Each alternative is part of one failing region's constraints, cut down for as long as it meets no region that
// passes and no undecided one. So it speaks of the ranges that were checked, and not of points outside them.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/solve/search.h"

struct sp_occurrences SP_LIST(struct sp_occurrence);

struct sp_condition {
    struct SP_LIST(struct sp_literals) alternatives;
    bool is_complete; // else the finding happens at other points too
    bool is_guess;    // no point passes, so it is only the last test before the fault
};

// It describes only the points at which `focus` holds. Past the searcher's deadline, it is a whole region's.
// Constraints on the parameters in `telling` alone are preferred.
struct sp_condition sp_condition_find(struct sp_exploration * exploration, struct sp_searcher * searcher,
                                      const struct sp_occurrences * all, const struct sp_literals * focus,
                                      uint64_t telling);
bool sp_condition_holds(const struct sp_condition * condition, struct sp_evaluator * evaluator,
                        const struct sp_point * point);
char * sp_condition_text(struct sp_space * space, const struct sp_condition * condition);
