// The traced program of a check, for the tools that run it in their own way.
#pragma once

#include "analyzer/plan/plan.h"
#include "cli/options.h"

struct planned {
    struct sp_options options;
    struct sp_plan plan;
    struct sp_program traced;
    struct sp_runner runner;
};

// `words` are the options of `check`, and end with NULL.
struct planned * planned_open(const char ** words);
// Traces the usual point of a setting.
const struct sp_record * planned_trace(struct planned * planned, size_t setting);
void exit_on_error(const struct sp_error * error);
