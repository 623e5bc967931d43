// From a recipe to a verdict.
#pragma once

#include "analyzer/prove/cover.h"
#include "analyzer/prove/result.h"

// `result` comes with its root and its backends.
bool sp_prove(const struct sp_recipe * recipe, const struct sp_task * task, struct sp_result * result,
              struct sp_error * error);
