// Turns faults into findings: one for each rule and line, with a witness that was seen to fail natively.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

// A fault that does not happen natively becomes a gap.
bool sp_findings_make(struct sp_covering * covering, const struct sp_task * task, struct sp_atlas * atlas,
                      struct sp_result * result, struct sp_error * error);
// Every parameter: the point's value, else the one that the setting fixes, else the usual one.
struct sp_assignment sp_assignment_of(const struct sp_space * space, const struct sp_bindings * setting,
                                      const struct sp_point * point);
// As SHAPEPROOF_POINT takes it.
const char * sp_point_text(const struct sp_assignment * point);
