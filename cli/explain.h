// `shapeproof explain`: one rule, the list of them, or with --markdown the whole of docs/rules.md.
#pragma once

#include "base/text.h"

bool sp_explain(const struct sp_strings * words, struct sp_error * error);
