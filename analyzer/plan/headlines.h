// A fault often shows in a shared helper, and the mistake lies with its caller.
#pragma once

#include "analyzer/plan/plan.h"
#include "analyzer/source/edits.h"

// `edits` are those of --changed, and empty without it.
void sp_headlines_choose(const struct sp_plan * plan, const struct sp_edits * edits, struct sp_findings * findings);
