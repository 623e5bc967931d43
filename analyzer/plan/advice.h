// "works with" for a command line: only one that a check of its own proves in every stage.
#pragma once

#include "analyzer/plan/plan.h"

void sp_advise(const struct sp_plan * plan, struct sp_findings * findings);
