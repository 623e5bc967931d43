// Asks the program itself what the command line of --args means.
#pragma once

#include "analyzer/plan/plan.h"

// Fills in the plan's invocation and model. Its recipe must be made.
bool sp_invocation_resolve(struct sp_plan * plan, struct sp_error * error);
