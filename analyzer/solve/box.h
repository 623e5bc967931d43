// The bounds of terms while each parameter lies in an interval. It changes no term, so any thread may use one.
#pragma once

#include "analyzer/solve/space.h"

struct sp_box_bounds {
    struct sp_interval range;
    uint64_t causes; // the parameters whose width makes it more than one value
};

struct sp_box {
    const struct sp_terms * terms;
    struct sp_interval sides[SP_MAX_PARAMETERS];
    struct sp_box_memo * memos;
    uint64_t epoch;
};

void sp_box_init(struct sp_box * box, const struct sp_terms * terms);
// Call it whenever a side has changed.
void sp_box_move(struct sp_box * box);
struct sp_box_bounds sp_box_bounds(struct sp_box * box, sp_term term);
