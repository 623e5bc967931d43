// The plan of --ops, which checks a tree's backends with no program and no model.
#pragma once

#include "analyzer/plan/plan.h"
#include "analyzer/plan/selection.h"

// Of the user's own file, only `build` applies.
bool sp_operations_configure(struct sp_plan * plan, const struct sp_config * own, struct sp_error * error);
// In capitals, as ggml names them.
const char * sp_operations_range(const char * names);
// Replaces a recipe that has ggml's units.
bool sp_operations_recipe(struct sp_plan * plan, struct sp_error * error);
// What --changed checks of them.
void sp_operations_select(const struct sp_plan * plan, const struct sp_edits * edits, struct sp_selection * selection,
                          struct sp_error * error);
// The names, with commas, of the backends in the plan's tree whose source has changed; NULL if there are none. They
// need not be built, since whoever edits one may have no such device.
const char * sp_operations_changed_backends(const struct sp_plan * plan, const struct sp_edits * edits);
