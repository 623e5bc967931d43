// A required cut or assumption leaves a text in each object in which it matches a function.
#pragma once

#include <stddef.h>

// `kind` is "cut" or "assumption", and `index` its place among those.
char * sp_match_text(const char * kind, size_t index);
