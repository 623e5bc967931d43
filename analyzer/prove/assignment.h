// A point by its parameters' names.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/result/finding.h"

// NULL if it gives none.
const struct sp_value * sp_assignment_find(const struct sp_assignment * assignment, const char * name);
struct sp_value sp_value_of_parameter(const struct sp_parameter * parameter, int64_t value);
// Every parameter: the point's value, else the one that the region's setting fixes, else the usual one. A profile's
// points have only the parameters of their own stage.
struct sp_assignment sp_assignment_of(const struct sp_space * space, const struct sp_task * task,
                                      const struct sp_region * region, const struct sp_point * point);
// As SHAPEPROOF_POINT takes it.
// Without the values that are the task's defaults.
struct sp_assignment sp_assignment_unusual(const struct sp_task * task, const struct sp_assignment * assignment);
const char * sp_point_text(const struct sp_assignment * point);
