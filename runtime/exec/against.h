// Gives graphs to child processes that run them on ggml's CUDA backend, and starts another for each that dies.
#pragma once

#include "runtime/exec/execution.h"

// Gives each execution its trials. It forks, so the process must not have used CUDA or computed on several threads yet.
bool sp_against_ggml_cuda(struct sp_execution * executions, size_t count, uint64_t seed, size_t n_children,
                          struct sp_error * error);
const char * sp_ending_name(enum sp_ending ending);
