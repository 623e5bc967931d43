// Which graph-building calls were proved, which fail, and which no region reached.
#pragma once

#include "analyzer/result/result.h"

#include <jansson.h>
#include <stdio.h>

extern const char * const sp_standing_names[SP_N_STANDINGS];

void sp_coverage_print(const struct sp_result * result, FILE * stream);
json_t * sp_coverage_json(const struct sp_result * result);
