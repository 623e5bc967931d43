// The places from which the traces called ggml.
#pragma once

#include "analyzer/prove/explore.h"
#include "analyzer/result/scope.h"
#include "analyzer/run/symbolizer.h"

struct sp_call_sites sp_calls_reached(const struct sp_exploration * exploration, struct sp_symbolizer * symbolizer);
