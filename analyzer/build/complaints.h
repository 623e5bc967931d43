// Why a harness cannot be used, in words that name the cause.
#pragma once

#include "analyzer/build/program.h"

// `output` is the linker's.
void sp_complain_of_link(const struct sp_recipe * recipe, const char * output, struct sp_error * error);
// Whether each required cut and assumption matches a function in the traced program.
bool sp_check_matches(const struct sp_recipe * recipe, const char * program, struct sp_error * error);
