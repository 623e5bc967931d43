// Puts the results of a check's parts together.
#pragma once

#include "analyzer/prove/result.h"

// All but the verdicts, the warnings and what says which check it is.
void sp_result_merge(struct sp_result * whole, const struct sp_result * part);
