// Which architectures a change is about, from the names in the source. It chooses what a hook checks first and proves
// nothing: a proof is reused by the functions that it really entered.
#pragma once

#include "base/text.h"

bool sp_llama_architectures_of(const char * root, const char * file, struct sp_strings * names);
struct sp_strings sp_llama_architectures_named(const char * root, const char * patch);
struct sp_strings sp_llama_files_of_others(const char * root, const struct sp_strings * names);
