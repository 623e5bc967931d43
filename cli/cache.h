// `shapeproof cache`: shows the cache, or clears it.
#pragma once

#include "base/text.h"

bool sp_cache(const struct sp_strings * words, struct sp_error * error);
