// What the commands ask of the analyzer.
#pragma once

#include "analyzer/plan/request.h"

// Checks a harness, or captured graphs. Bad input gives the verdict SP_ERROR.
struct sp_result sp_check(const struct sp_request * request);
// The source rules, on the request's files.
struct sp_result sp_lint(const struct sp_request * request);
// The request's files are the reports of shards.
struct sp_result sp_merge(const struct sp_request * request);
