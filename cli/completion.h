#pragma once

#include "base/text.h"

bool sp_completion(const struct sp_strings * words, struct sp_error * error);
