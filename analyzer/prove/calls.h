// The places from which the traces called ggml.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

// Fills `result->reached`.
void sp_calls_describe(const struct sp_covering * covering, struct sp_atlas * atlas, struct sp_result * result);
