// Lists the graph-building calls in the source, each with what the proof says of it.
#pragma once

#include "analyzer/build/program.h"
#include "analyzer/result/evidence.h"

// A call counts if ggml.h declares its function to take a context and return a tensor.
struct sp_call_sites sp_find_coverage(const struct sp_recipe * recipe, bool with_harness,
                                      const struct sp_evidence * evidence, struct sp_error * error);
