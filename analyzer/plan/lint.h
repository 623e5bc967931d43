// Which files lint reads, and with which flags.
#pragma once

#include "analyzer/plan/request.h"

// `result` comes with its root and its name.
bool sp_lint_request(const struct sp_request * request, struct sp_result * result, struct sp_error * error);
