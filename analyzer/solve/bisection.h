// Branch and bound: halves a box until the literals' bounds decide each part. Nested quotients and products of a few
// small numbers, on which Z3 stalls, are easy this way.
#pragma once

#include "analyzer/solve/box.h"
#include "analyzer/solve/solver.h"

struct sp_bisection {
    struct sp_box * box; // its sides are finite for `parameters`, and are as before afterwards
    uint64_t parameters; // all that the literals mention
    struct sp_literals * literals;
    size_t n_boxes;  // that it may still look at
    size_t n_needed; // if there is no point: the literals are reordered, and so many at the front show it
};

// A point that is found is as near as it can be to the one that comes in.
enum sp_answer sp_bisect(struct sp_bisection * bisection, struct sp_point * point);
