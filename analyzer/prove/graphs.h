// Captures the graphs that a harness builds at the points of a result.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

// Adds each finding's witness to the task's capture, or with no finding, one passing point.
bool sp_graphs_capture(const struct sp_recipe * recipe, const struct sp_task * task,
                       const struct sp_covering * covering, const struct sp_result * result, struct sp_error * error);
