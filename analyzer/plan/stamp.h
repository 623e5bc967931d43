// The state of a check's inputs when it last passed, by which --changed sees what git does not: flags, and files that
// are generated, ignored or outside the repository.
#pragma once

#include "analyzer/plan/plan.h"

#include <jansson.h>

// The names in a stamp are those of reads.h, and this before the path of a unit.
enum { SP_STAMP_FLAGS = 'c' };

// An object with the key of each input's state, which is null if it is not known.
json_t * sp_stamp_take(const struct sp_plan * plan, const struct sp_program_inputs * inputs);
// NULL if the same command has not passed before.
json_t * sp_stamp_load(const struct sp_plan * plan);
void sp_stamp_store(const struct sp_plan * plan, const json_t * stamp);
// Whether sp_reads_known has all that this very program reads, because a whole check has run it.
bool sp_stamp_was_run(const struct sp_plan * plan, const json_t * stamp);
void sp_stamp_note_run(const struct sp_plan * plan, const json_t * stamp);
