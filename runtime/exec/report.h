// The executor's reports.
#pragma once

#include "base/json.h"
#include "runtime/exec/execution.h"

// A call's name and numbers, in order. Both formats print these.
json_t * sp_describe_launch(const struct sp_launch * launch);

void sp_print_execution(const struct sp_execution * execution, bool is_dry, FILE * file);
// `card` is NULL in a dry run.
void sp_print_verdict(const struct sp_exec_result * result, const char * card, FILE * file);

json_t * sp_describe_execution(const struct sp_execution * execution);
// Takes `graphs` over.
void sp_print_json(const struct sp_exec_result * result, const char * card, json_t * graphs, FILE * file);

const char * sp_exec_verdict_name(enum sp_exec_verdict verdict);
