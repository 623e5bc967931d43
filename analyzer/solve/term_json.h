// Literals as the conditions of a piece; see analyzer/result/points.h.
#pragma once

#include "analyzer/solve/space.h"

#include <jansson.h>

json_t * sp_condition_export(struct sp_space * space, struct sp_literal literal);
// The space gains its parameters. Its term is 0 if it is malformed.
struct sp_literal sp_condition_import(struct sp_space * space, const json_t * condition);
