// Small sets of literals that no point satisfies. Most empty states are empty for a reason that was seen before.
#pragma once

#include "analyzer/solve/space.h"
#include "base/map.h"

#include <pthread.h>

struct sp_conflicts {
    pthread_mutex_t lock;
    struct sp_map by_term; // of a conflict's first literal
};

void sp_conflicts_add(struct sp_conflicts * conflicts, const struct sp_literals * conflict);
// Whether the literals, with their box, entail a conflict that starts with the term of `suspect`.
bool sp_conflicts_refute(struct sp_conflicts * conflicts, const struct sp_space * space,
                         const struct sp_literals * literals, const struct sp_interval * box,
                         struct sp_literal suspect);
