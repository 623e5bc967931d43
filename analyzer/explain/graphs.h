// Captures the graphs that a harness builds at the findings' witnesses.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/result/finding.h"

// Adds each finding's witness to the task's capture, or with no finding, one passing point.
bool sp_graphs_capture(const struct sp_recipe * recipe, const struct sp_task * task,
                       const struct sp_exploration * exploration, const struct sp_findings * findings,
                       struct sp_error * error);
