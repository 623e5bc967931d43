// A summary in terms of the parameters of the program that built the node.
#pragma once

#include "analyzer/dispatch/summary.h"

// One way for a case to hold.
struct sp_instance_test {
    const struct sp_outcome_case * outcome;
    struct sp_literals literals; // without those that hold at every point
    struct sp_literal denial;    // that not all of them hold
};

struct sp_instance {
    const struct sp_summary * summary;
    struct SP_LIST(struct sp_instance_test) tests; // without those that hold at no point
    bool is_whole;
};

// `from` has the summary's terms. The facts hold at every point.
struct sp_instance sp_instance_make(const struct sp_summary * summary, const struct sp_terms * from,
                                    const struct sp_kind * kind, struct sp_facts * facts);
