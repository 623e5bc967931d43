// Reports what a harness expected in vain.
#pragma once

#include "rules/rule.h"

#include <ggml.h>

void sp_report_unmet(enum sp_rule rule, const char * message, const char * role, const struct ggml_tensor * tensor);
// The first tensor's maker is to blame.
void sp_report_unmet_pair(enum sp_rule rule, const char * message, const char * role, const struct ggml_tensor * tensor,
                          const char * other_role, const struct ggml_tensor * other);
