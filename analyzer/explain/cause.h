// Tells the options that make a finding happen from those that its setting merely has, by changing each at the witness.
#pragma once

#include "analyzer/explain/groups.h"
#include "analyzer/explain/witness.h"

struct sp_inquest {
    struct sp_exploration * exploration;
    const struct sp_task * task;
    struct sp_grouping grouping;
    struct sp_searcher * searcher;
    struct sp_runner * runner;
    double deadline;
};

struct sp_cause {
    struct sp_condition exact;    // within the checked ranges
    struct sp_witnesses remedies; // the witness, each with one change that may make it pass
    const char * text;            // short; it may rest on the defaults and on the witness's surroundings
};

struct sp_cause sp_cause_find(const struct sp_inquest * inquest, const struct sp_fault_group * group,
                              const struct sp_witness * witness);
