// What a trace makes of the cell that its point came from: a region, its faults, and smaller cells.
#pragma once

#include "analyzer/prove/explore.h"
#include "term/facts.h"

struct sp_cell {
    size_t setting;
    const struct sp_constraint * constraints;
    const struct sp_point * hint; // may be NULL
    const char * pin;             // why the step that it breaks fixed a value; NULL for a branch
    struct sp_stack stack;        // of that step
    size_t group;                 // see agenda.h
};

struct sp_cells SP_LIST(struct sp_cell);

// Adds the smaller cells to `rest`. Only one thread at a time may change a covering.
bool sp_cell_absorb(struct sp_covering * covering, struct sp_facts * facts, const struct sp_cell * cell,
                    const struct sp_point * point, const struct sp_runner * runner, struct sp_cells * rest,
                    struct sp_error * error);
void sp_cell_give_up(struct sp_covering * covering, const struct sp_cell * cell, struct sp_remark reason);
