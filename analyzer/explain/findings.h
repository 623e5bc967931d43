// Turns faults into findings: one for each rule and line, with a witness that was seen to fail natively.
#pragma once

#include "analyzer/explain/groups.h"
#include "analyzer/prove/explore.h"
#include "analyzer/result/finding.h"
#include "analyzer/run/symbolizer.h"

struct sp_explanation {
    struct sp_findings findings;
    struct sp_gaps gaps; // for the faults that did not happen natively
    json_t * maps;       // of the findings; NULL unless the task wants them
};

// What is known of each finding with no further run.
struct sp_findings sp_findings_sketch(struct sp_exploration * exploration, const struct sp_task * task,
                                      struct sp_grouping grouping);
// Confirms and describes those sketches, except the ones that have been accepted since.
struct sp_explanation sp_findings_explain(struct sp_exploration * exploration, const struct sp_task * task,
                                          struct sp_grouping grouping, const struct sp_findings * sketches,
                                          struct sp_error * error);
