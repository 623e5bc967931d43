// Which files lint reads, and with which flags.
#pragma once

#include "analyzer/plan/request.h"

struct sp_result sp_lint_request(const struct sp_request * request, struct sp_error * error);
