// `shapeproof exec`, which starts the executor. That is a program of its own, so that only it needs CUDA.
#pragma once

#include "cli/options.h"

// Returns the exit status, unless there is an error.
int sp_exec(const struct sp_options * options, struct sp_error * error);
