// Points to show: one that fails, near the usual values, and ones near it that may work.
#pragma once

#include "analyzer/explain/condition.h"

struct sp_witness {
    const struct sp_region * region;
    struct sp_point point;
    double distance; // from the usual values
};

struct sp_witnesses SP_LIST(struct sp_witness);

// Best first, each from another region.
struct sp_witnesses sp_witnesses_find(const struct sp_space * space, struct sp_evaluator * evaluator,
                                      const struct sp_occurrences * occurrences, double deadline);
// The witness with one number changed until the condition is false, nearest first.
void sp_neighbours_add(const struct sp_space * space, struct sp_evaluator * evaluator,
                       const struct sp_condition * condition, const struct sp_witness * witness,
                       struct sp_witnesses * all);

// Points that may work: those, then the remedies from last to first, then a point that passed.
// A parameter that is fixed may leave its range.
struct sp_witnesses sp_neighbours_find(const struct sp_exploration * exploration, const struct sp_task * task,
                                       struct sp_evaluator * evaluator, const struct sp_condition * condition,
                                       const struct sp_witnesses * remedies, const struct sp_witness * witness);
