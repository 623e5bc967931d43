// A finding's scene as source text on plain ggml.
#pragma once

#include "analyzer/result/result.h"

// NULL if the finding has no scene, or one with text that is no C.
char * sp_program_text(const struct sp_finding * finding, const char * title, bool for_gpu);
// NULL also unless the scene is a node that a backend computes.
char * sp_backend_case_text(const struct sp_finding * finding, const char * title, const char * name);
