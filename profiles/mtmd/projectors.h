// Which of llama.cpp's projectors an edit concerns. These are sp_profile's hooks.
#pragma once

#include "base/text.h"

bool sp_mtmd_projectors_of(const char * root, const char * file, struct sp_strings * names);
struct sp_strings sp_mtmd_projectors_named(const char * root, const char * patch);
