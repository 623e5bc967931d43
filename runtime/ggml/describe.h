// Tensors as text, for reports.
#pragma once

#include "rules/rule.h"

// Names come from programs, models and captures, and must not drive the terminal.
void sp_append_plainly(char ** text, const char * words);
// A line for the tensor, and one for its parent.
void sp_append_role(char ** text, struct sp_role role);
