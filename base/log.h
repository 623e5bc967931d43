// What --verbose adds, on standard error.
#pragma once

#include "base/text.h"

extern bool sp_is_verbose;

// A stage has ended that began at `*start`, which becomes now.
SP_PRINTF(2) void sp_log_stage(double * start, const char * format, ...);
// A macro's value is left out if it may be a secret.
void sp_log_command(const struct sp_strings * words);
