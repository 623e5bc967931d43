// The check of a harness from its plan to its verdict.
#pragma once

#include "analyzer/plan/request.h"

struct sp_result sp_check_harness(const struct sp_request * request, const char * cache, struct sp_error * error);
