// The states that wait, in groups. The points of a group make the same choices before the harness forks, so a worker
// that stays in one need not start the harness again.
#pragma once

#include "analyzer/prove/states.h"

struct sp_queue {
    struct sp_states states;
    size_t next;
};

struct sp_group {
    struct sp_queue branches, concretizations; // concretizing may leave millions of states, so those wait
    double seconds;                            // spent on it
};

// Group 0 has the states whose choices are still open.
struct sp_worklist {
    struct SP_LIST(struct sp_group) groups;
    double seconds_each;  // after which a group's states are left
    double longest_slice; // so that a check with little time gets to every setting
};

// Where a worker is.
struct sp_worker_position {
    size_t group;
    double seconds; // of the group, when the worker came
};

// Returns its number.
size_t sp_worklist_open_group(struct sp_worklist * worklist);
void sp_worklist_add(struct sp_worklist * worklist, const struct sp_state * state);
bool sp_worklist_take(struct sp_worklist * worklist, struct sp_worker_position * position, struct sp_state * state);
size_t sp_worklist_count(const struct sp_worklist * worklist);
// Gives up all that waits, and frees it.
void sp_worklist_abandon(struct sp_worklist * worklist, struct sp_exploration * exploration, struct sp_remark reason);
