// Stands in for llama.cpp's private header of this name, so that clang-tidy can read the profile's harness.
#pragma once

#include <vector>

enum llm_arch { LLM_ARCH_UNKNOWN };

std::vector<llm_arch> llm_arch_all();
const char * llm_arch_name(llm_arch arch);
