// Sets a check up to run the backends' own code, where the tree has it.
#pragma once

#include "analyzer/plan/plan.h"

// After its rules are chosen. A backend that does not build is left to the rule book.
void sp_plan_trace_backends(struct sp_plan * plan, struct sp_scope * scope);
// Those that a trace of the backends reads, besides the harness's own.
struct sp_strings sp_plan_backend_files(const struct sp_plan * plan);
