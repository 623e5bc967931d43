// Finds the assertions in ggml's kernels that the rule book does not restate, so that a report can admit to them.
#pragma once

#include "analyzer/prove/result.h"

// For the result's operations and backends. `ggml_folder` is NULL for a prebuilt ggml, which has nothing to read.
void sp_find_unknown_assertions(const char * ggml_folder, struct sp_result * result);
