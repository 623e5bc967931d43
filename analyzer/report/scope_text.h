// The rows after the verdict: what was checked, refused, assumed and left out.
#pragma once

#include "analyzer/result/result.h"

#include <stdio.h>

// After a proof, four rows at most.
void sp_scope_print(const struct sp_result * result, FILE * stream);
void sp_scope_print_in_full(const struct sp_result * result, FILE * stream);
