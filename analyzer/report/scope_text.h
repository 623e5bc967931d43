// The rows after the verdict: what was checked, refused, assumed and left out.
#pragma once

#include "analyzer/prove/result.h"

#include <stdio.h>

void sp_scope_print(const struct sp_result * result, FILE * stream);
