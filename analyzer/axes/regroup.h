// The same elements in the same order, under other extents: a reshape, a copy, or two operands side by side.
#pragma once

#include "analyzer/axes/reasoning.h"

enum { SP_MAX_RUN = SP_DIMS * SP_MAX_AXES };

// Axes, innermost first.
struct sp_run {
    struct sp_axis items[SP_MAX_RUN];
    size_t count;
};

// Where an extent neither lies within one axis nor is made of whole ones.
struct sp_misfit {
    bool exists;
    struct sp_axis inner, outer; // of the source: it takes a part of each
    size_t at;                   // among the extents
};

// Constant neighbours of one kind become one axis, since nothing tells a wrong grouping of those.
void sp_axes_append(const struct sp_reasoning * r, struct sp_axes * axes, struct sp_axis axis);
struct sp_run sp_run_of(const struct sp_axes * axes, size_t count);
// Gives each of the extents its axes. Both sides have the same product, which is not 0.
struct sp_misfit sp_regroup(struct sp_reasoning * r, struct sp_run from, struct sp_run extents,
                            struct sp_axes * result);
