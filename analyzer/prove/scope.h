// The part of a result that says what was checked, and what was not.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

// `result` already names its backends.
void sp_scope_describe(struct sp_covering * covering, const struct sp_task * task, struct sp_atlas * atlas,
                       struct sp_result * result);
