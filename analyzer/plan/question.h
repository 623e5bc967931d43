// Keys of what a check asks, apart from the code that answers.
#pragma once

#include "analyzer/plan/plan.h"
#include "analyzer/source/digest.h"

// On this machine, with these flags and this very shapeproof.
struct sp_key sp_question_of_part(const struct sp_plan * plan, const struct sp_task * task);
// The same on any machine that has the same source and the same release of shapeproof.
const char * sp_question_of_shards(const struct sp_plan * plan, const struct sp_program * program,
                                   const struct sp_strings * labels);
// What the command line asks of one variant, whatever the files then say.
struct sp_key sp_question_of_command(const struct sp_plan * plan);
