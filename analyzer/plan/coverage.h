// Lists the graph-building calls in the source, each with what the proof says of it.
#pragma once

#include "analyzer/prove/result.h"

// A call counts if ggml.h declares its function to take a context and return a tensor.
bool sp_find_coverage(const struct sp_recipe * recipe, bool with_harness, struct sp_result * result,
                      struct sp_error * error);
