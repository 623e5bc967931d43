// Splits a check by architecture, or by setting too, so that parts can be reused, chosen and spread over shards.
#pragma once

#include "analyzer/plan/selection.h"

bool sp_prove_in_parts(const struct sp_plan * plan, const struct sp_program * program,
                       const struct sp_selection * selection, struct sp_result * result, struct sp_error * error);
