// Copies what one record says of a fault into a finding: its message, its callers and its tensors.
#pragma once

#include "analyzer/result/finding.h"
#include "analyzer/run/symbolizer.h"
#include "analyzer/solve/space.h"

void sp_describe_violation(struct sp_space * space, struct sp_symbolizer * symbolizer, const struct sp_record * record,
                           const struct sp_recorded_violation * violation, struct sp_finding * finding);
// One that no rule explains.
void sp_describe_crash(struct sp_space * space, struct sp_symbolizer * symbolizer, const struct sp_record * record,
                       struct sp_finding * finding);
