// The check of a harness from its plan to its verdict.
#pragma once

#include "analyzer/plan/request.h"

// Bad input is the only way to fail. `result` comes with its root.
bool sp_check_harness(const struct sp_request * request, const char * cache, struct sp_result * result,
                      struct sp_error * error);
