// What a trace makes of the state that its point came from: a region, its faults, and smaller states.
#pragma once

#include "analyzer/prove/explore.h"
#include "term/facts.h"

struct sp_state {
    size_t setting;
    const struct sp_constraint * path_condition;
    const struct sp_point * hint; // may be NULL
    const char * concretized;     // why the step that it breaks fixed a value; NULL for a branch
    struct sp_stack stack;        // of that step
    size_t group;                 // see worklist.h
};

struct sp_states SP_LIST(struct sp_state);

// Adds the smaller states to `rest`. Only one thread at a time may change an exploration.
bool sp_state_absorb(struct sp_exploration * exploration, struct sp_facts * facts, const struct sp_state * state,
                     const struct sp_point * point, const struct sp_runner * runner, struct sp_states * rest,
                     struct sp_error * error);
void sp_state_give_up(struct sp_exploration * exploration, const struct sp_state * state, struct sp_remark reason);
