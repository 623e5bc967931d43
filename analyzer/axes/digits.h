// A view in terms of its source's axes. Each offset and stride is written as a number whose digits are steps along
// those axes, and no index of the view may carry from one of them into the next.
#pragma once

#include "analyzer/axes/regroup.h"

// An axis of the source. A stride counts bytes times the elements in a block, so that one element has a whole number.
struct sp_level {
    struct sp_axis axis;
    sp_term stride;
};

struct sp_levels {
    struct sp_level items[SP_MAX_RUN];
    size_t count;
    bool has_open_top; // the outermost needs no test, since the bounds of the owner are one
};

// A dimension of the view, or the part of one that lies within an axis.
struct sp_stretch {
    size_t dimension;
    sp_term count;
    sp_term digits[SP_MAX_RUN];
    int level; // its only digit that is not 0, or -1
};

enum sp_fit { SP_FITS, SP_FIT_UNKNOWN, SP_CARRIES, SP_FALLS_IN_GAP };

struct sp_placement {
    enum sp_fit fit;
    size_t level; // out of which it carries
    sp_term start[SP_MAX_RUN];
    struct sp_stretch stretches[SP_MAX_RUN];
    size_t count;
};

// By stride. False if the tensor overlaps itself.
bool sp_levels_of(struct sp_reasoning * r, const struct sp_graph_tensor * tensor, int64_t block,
                  struct sp_levels * levels);
// `offset` counts bytes from the source's start. With `goes_back`, a stride may be one step short of a whole axis.
struct sp_placement sp_place_view(struct sp_reasoning * r, const struct sp_levels * levels,
                                  const struct sp_graph_tensor * view, sp_term offset, bool goes_back);
// The least and the greatest index along a level.
void sp_placement_reach(struct sp_reasoning * r, const struct sp_placement * placement, size_t level, sp_term ends[2]);
