// One finding as text. Each ends with an empty line.
#pragma once

#include "analyzer/result/result.h"

#include <stdio.h>

enum { SP_MAX_FINDING_LINES = 15 }; // with the empty one

// `followers` are the other signs of its mistake.
void sp_finding_print(const struct sp_result * result, const struct sp_finding * finding,
                      const struct sp_findings * followers, FILE * stream);
void sp_finding_print_in_full(const struct sp_result * result, const struct sp_finding * finding, FILE * stream);
