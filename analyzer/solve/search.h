// Finds a point that satisfies a list of literals, or shows that there is none, by the cheapest means that works.
#pragma once

#include "analyzer/solve/box.h"
#include "analyzer/solve/conflicts.h"
#include "analyzer/solve/solver.h"

// For one thread.
struct sp_searcher {
    const struct sp_space * space;
    struct sp_conflicts * conflicts;
    struct sp_solver solver;
    struct sp_evaluator evaluator;
    struct sp_box box;
    double deadline;
    bool is_hasty; // it gives a hard question up early
};

void sp_searcher_init(struct sp_searcher * searcher, const struct sp_space * space, struct sp_conflicts * conflicts,
                      double deadline);
void sp_searcher_close(struct sp_searcher * searcher);
// `point` comes in as a hint, the nearer the better. One that is found gives just the parameters that are mentioned.
enum sp_answer sp_search(struct sp_searcher * searcher, const struct sp_literals * literals, struct sp_point * point);
