// A program may be built without files that its runs are not expected to enter, such as those of other architectures.
// Nothing rests on that guess: a run that does enter one ends, and leaves a mark after which the program is built
// whole.
#pragma once

#include "analyzer/build/program.h"

// Whether a run has left that mark.
bool sp_omitted_was_needed(const struct sp_recipe * recipe);

// Assembly that defines what the linker missed. NULL if that includes a variable, whose use would go unseen.
char * sp_omitted_definitions(const struct sp_recipe * recipe, const struct sp_strings * symbols);
