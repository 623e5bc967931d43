// Source files as lines.
#pragma once

#include "base/text.h"

// Without their endings, and remembered for the rest of the run. None if the file cannot be read. For one thread.
const struct sp_strings * sp_lines_of(const char * path);
// Lines count from 1. Empty if there is no such line.
const char * sp_line_at(const char * path, int line);
