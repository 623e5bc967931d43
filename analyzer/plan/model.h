// What --model, --args and --save-models mean for a profile's harness, and its findings as command lines.
#pragma once

#include "analyzer/plan/request.h"

struct sp_model_plan {
    const struct sp_profile * profile; // NULL unless its own harness runs
    struct sp_invocation invocation;
    struct sp_model_source source;
};

// Adds the arguments that the harness gets.
bool sp_model_plan_make(struct sp_model_plan * plan, const struct sp_request * request, const struct sp_config * config,
                        struct sp_strings * arguments, struct sp_error * error);
// The same for a model file.
bool sp_model_plan_use(struct sp_model_plan * plan, const char * file, const struct sp_request * request,
                       const struct sp_config * config, struct sp_strings * arguments, struct sp_error * error);
// The command line for a witness with some changes, or NULL if it is the same as without them.
const char * sp_model_plan_advice(const struct sp_model_plan * plan, const struct sp_assignment * witness,
                                  const struct sp_assignment * changes, bool hides);
void sp_model_plan_describe(const struct sp_model_plan * plan, struct sp_evidence * evidence);
