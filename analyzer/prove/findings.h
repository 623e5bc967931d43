// Turns faults into findings: one for each rule and line, with a witness that was seen to fail natively.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

// A fault that does not happen natively becomes a gap.
bool sp_findings_make(struct sp_covering * covering, const struct sp_task * task, struct sp_atlas * atlas,
                      struct sp_result * result, struct sp_error * error);
// Every parameter: the point's value, else the one that the region's setting fixes, else the usual one. A profile's
// points have only the parameters of their own stage.
struct sp_assignment sp_assignment_of(const struct sp_space * space, const struct sp_task * task,
                                      const struct sp_region * region, const struct sp_point * point);
// As SHAPEPROOF_POINT takes it.
const char * sp_point_text(const struct sp_assignment * point);
