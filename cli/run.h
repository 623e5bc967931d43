// `shapeproof run`: starts a program with the runtime library in front of its ggml.
#pragma once

#include "cli/options.h"

// Returns the exit status. If the program died of a signal and broke no rule, this process dies of it too.
int sp_run(const struct sp_options * options, struct sp_error * error);
