// What the C API and the program share.
#pragma once

#include "runtime/capture/read.h"

#include <shapeproof_exec.h>

// With `against_ggml`, the graphs first run on ggml's CUDA backend; against.h says when that can be done.
struct sp_exec_result sp_exec_capture(const char * path, const struct sp_exec_options * options, bool against_ggml);
struct sp_exec_result sp_exec_graphs(const struct sp_captured_graphs * graphs, const struct sp_exec_options * options,
                                     bool against_ggml);
// Also reports it, if the report is JSON.
struct sp_exec_result sp_exec_refuse(const char * message, const struct sp_exec_options * options);
// Must be freed either way.
bool sp_capture_of(struct ggml_cgraph * graph, struct sp_captured_graph * captured, struct sp_error * error);
