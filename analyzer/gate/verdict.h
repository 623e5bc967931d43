// The verdicts of a check and of its architectures.
#pragma once

#include "analyzer/prove/result.h"

// Asks what no part could tell by itself: whether each architecture built a graph, and each given parameter was used.
bool sp_verdict_prepare(struct sp_result * result, struct sp_error * error);
void sp_verdict_give(struct sp_result * result);
