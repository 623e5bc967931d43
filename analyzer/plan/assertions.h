// Finds the assertions in ggml's kernels that the rule book does not restate, so that a report can admit to them.
#pragma once

#include "analyzer/result/scope.h"

// For the scope's operations and backends. `ggml_folder` is NULL for a prebuilt ggml, which has nothing to read.
struct sp_unknown_assertions sp_find_unknown_assertions(const char * ggml_folder,
                                                        const struct sp_kernel_scope * kernels);
