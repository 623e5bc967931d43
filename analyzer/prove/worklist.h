// The cells that wait, in groups. The points of a group make the same choices before the harness forks, so a worker
// that stays in one need not start the harness again.
#pragma once

#include "analyzer/prove/states.h"

struct sp_queue {
    struct sp_cells cells;
    size_t next;
};

struct sp_group {
    struct sp_queue branches, pins; // a pin may leave millions of cells, so those wait
    double seconds;                 // spent on it
};

// Group 0 has the cells whose choices are still open.
struct sp_agenda {
    struct SP_LIST(struct sp_group) groups;
    double seconds_each; // after which a group's cells are left
    double longest_turn; // so that a check with little time gets to every setting
};

// Where a worker is.
struct sp_post {
    size_t group;
    double seconds; // of the group, when the worker came
};

// Returns its number.
size_t sp_agenda_open_group(struct sp_agenda * agenda);
void sp_agenda_add(struct sp_agenda * agenda, const struct sp_cell * cell);
bool sp_agenda_take(struct sp_agenda * agenda, struct sp_post * post, struct sp_cell * cell);
size_t sp_agenda_count(const struct sp_agenda * agenda);
// Gives up all that waits, and frees it.
void sp_agenda_abandon(struct sp_agenda * agenda, struct sp_covering * covering, struct sp_remark reason);
