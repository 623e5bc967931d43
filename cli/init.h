// shapeproof init: a starting harness and configuration.
#pragma once

#include "base/text.h"

bool sp_init(const struct sp_strings * words, struct sp_error * error);
