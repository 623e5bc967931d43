// One question to Z3, over the integers.
#pragma once

#include "analyzer/solve/box.h"

enum sp_answer { SP_ANSWER_FOUND, SP_ANSWER_NONE, SP_ANSWER_STALLED };

// For one thread.
struct sp_solver {
    const struct sp_terms * terms;
    struct sp_z3 * z3;
    size_t n_calls;
};

struct sp_question {
    const struct sp_literals * literals; // they bound each parameter that they mention to 64 bits
    uint64_t fixed;                      // parameters that keep the point's values
    unsigned effort;                     // Z3's own measure of work, so that answers do not depend on the clock
    double deadline;
    struct sp_box * box; // which bounds each floating-point term; Z3 knows no more of one
};

// If a point is found, the other parameters that the literals mention get its values.
enum sp_answer sp_solver_ask(struct sp_solver * solver, const struct sp_question * question, struct sp_point * point);
void sp_solver_close(struct sp_solver * solver);
