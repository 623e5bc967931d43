// This folder stands in for private headers of llama.cpp, whisper.cpp and ggml, so that clang-tidy can read the
// profiles' harnesses. Each file declares only what they use.
#pragma once

enum llm_arch { LLM_ARCH_UNKNOWN };

const char * llm_arch_name(llm_arch arch);
