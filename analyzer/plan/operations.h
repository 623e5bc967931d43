// The plan of --ops, which checks a tree's backends with no program and no model.
#pragma once

#include "analyzer/plan/plan.h"

#define SP_OPERATION "op" // the choice of dispatch/operations/

// Of the user's own file, only `build` applies.
bool sp_operations_configure(struct sp_plan * plan, const struct sp_config * own, struct sp_error * error);
// In capitals, as ggml names them.
const char * sp_operations_range(const char * names);
// Replaces a recipe that has ggml's units.
bool sp_operations_recipe(struct sp_plan * plan, struct sp_error * error);
