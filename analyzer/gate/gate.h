// Decides what is new, and from that the verdict.
#pragma once

#include "analyzer/gate/baseline.h"
#include "analyzer/gate/suppressions.h"

struct sp_gate_options {
    const char * baseline; // NULL for SP_BASELINE_FILE, if there is one
    bool no_baseline, writes_baseline;
    bool accepts_nothing; // not by a comment either
};

struct sp_gate {
    struct sp_gate_options options;
    const char * root;
    double deadline; // of the check
    struct sp_baseline baseline;
    struct sp_suppressions suppressions;
};

// `result` comes with its root and its name.
bool sp_gate_open(struct sp_gate * gate, struct sp_gate_options options, const struct sp_result * result,
                  struct sp_error * error);
bool sp_gate_read_suppressions(struct sp_gate * gate, const struct sp_strings * files, struct sp_error * error);
// Whether the findings must come with their points.
bool sp_gate_wants_points(const struct sp_gate * gate);
// Anchors a finding, and sets its acceptance and remark. True if it is new. `gate` is a struct sp_gate.
bool sp_gate_judge(struct sp_finding * finding, void * gate);
// Of those in `files` that are for lint's rules, or for the others.
void sp_gate_warn_of_unused(const struct sp_gate * gate, const struct sp_strings * files, bool for_lint,
                            struct sp_result * result);
// Sets aside what is accepted, writes the baseline if that was asked for, and gives the verdicts.
bool sp_gate_conclude(struct sp_gate * gate, struct sp_result * result, struct sp_error * error);
