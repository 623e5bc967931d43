// Which backend's rules apply, and which of ggml's changes, as the environment says.
#pragma once

#include "rules/rule.h"

#define SP_BACKEND_VARIABLE "SHAPEPROOF_BACKEND"
#define SP_CUDA_ARCH_VARIABLE "SHAPEPROOF_CUDA_ARCH"
#define SP_AS_OF_VARIABLE "SHAPEPROOF_AS_OF"
#define SP_CHANGES_VARIABLE "SHAPEPROOF_CHANGES" // names from rules/history.c

enum { SP_DEFAULT_CUDA_ARCH = 90 };

// Changes follow the date if there is one, else the list, else the linked ggml's version, else the newest.
struct sp_target sp_target_from_environment(void);
