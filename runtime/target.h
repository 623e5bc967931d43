// Which backends' rules apply, and which of ggml's changes.
#pragma once

#include "rules/rule.h"

#define SP_BACKEND_VARIABLE "SHAPEPROOF_BACKEND" // cpu, cuda, or both with a comma
#define SP_CUDA_ARCH_VARIABLE "SHAPEPROOF_CUDA_ARCH"
#define SP_AS_OF_VARIABLE "SHAPEPROOF_AS_OF"
#define SP_CHANGES_VARIABLE "SHAPEPROOF_CHANGES" // names from rules/history.c
#define SP_UNCERTAIN_VARIABLE "SHAPEPROOF_UNCERTAIN_CHANGES"

enum { SP_DEFAULT_CUDA_ARCH = 90 };

// The changes that a ggml lacks: by its date, else by a list of those that it has, else by its version, else none.
// Each may be NULL.
unsigned sp_missing_changes(const char * date, const char * list, const char * version);
// `version` is that of the linked ggml, or NULL.
struct sp_target sp_target_from_environment(const char * version);
// The same for a harness, with the ggml and the project's rules that are linked to it.
struct sp_target sp_target_of_harness(void);
// Takes a project's rules from a shared library, if `path` is not NULL. Returns what went wrong, or NULL.
const char * sp_target_load_rules(struct sp_target * target, const char * path);

// NULL if the program has no ggml, or one too old to tell.
const char * sp_linked_ggml_version(void);

// As users type them. 90, 9.0 and sm_90 name the same cards; anything else gives 0.
bool sp_is_date(const char * text);
int sp_read_cuda_arch(const char * text);
