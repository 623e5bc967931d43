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
    struct sp_title title;
    const double * deadline; // of the check; may be NULL
    struct sp_baseline baseline;
    struct sp_suppressions suppressions;
    struct sp_strings
        whole_files;             // of which the evidence has every finding, so that a suppression there should be used
    struct sp_warnings warnings; // that are known beforehand
};

bool sp_gate_open(struct sp_gate * gate, struct sp_gate_options options, struct sp_title title,
                  struct sp_error * error);
bool sp_gate_read_suppressions(struct sp_gate * gate, const struct sp_strings * files, struct sp_error * error);
// Whether the findings must come with their points.
bool sp_gate_wants_points(const struct sp_gate * gate);
// Anchors a finding, and sets its acceptance and remark. True if it is new.
bool sp_gate_judge(struct sp_gate * gate, struct sp_finding * finding);
// Judges all the evidence, and writes the baseline if that was asked for.
struct sp_result sp_gate_conclude(struct sp_gate * gate, struct sp_evidence evidence, struct sp_error * error);
