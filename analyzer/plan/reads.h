// The files, folders and variables that a harness reads as it runs. Each is a kind and a name, as in a struct
// sp_dependencies.
#pragma once

#include "analyzer/plan/plan.h"

// What it is now. NULL if the plan's runs may have seen something else.
const char * sp_read_state(const struct sp_plan * plan, const char * read);
// Those of all earlier runs of the harness.
struct sp_strings sp_reads_known(const struct sp_plan * plan);
void sp_reads_remember(const struct sp_plan * plan, const struct sp_strings * reads);
