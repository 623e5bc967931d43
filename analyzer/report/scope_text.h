// The rows after the verdict: what was checked, refused, assumed and left out.
#pragma once

#include "analyzer/result/result.h"

#include <stdio.h>

void sp_scope_print(const struct sp_result * result, FILE * stream);
