// The check of llama.cpp's projectors, which stands alone or beside that of the language model.
#pragma once

#include "analyzer/plan/plan.h"
#include "analyzer/source/edits.h"

// The request itself, unless it asks about projectors alone.
const struct sp_request * sp_projectors_alone(const struct sp_request * request);
// NULL if the plan, its command line and the edits concern no projector.
const struct sp_request * sp_projectors_beside(const struct sp_plan * plan, const struct sp_edits * edits);
