#pragma once

#include "rules/rule.h"

// SP_N_RULES if the layout is valid.
enum sp_rule sp_broken_layout_rule(const struct sp_tensor * tensor);
