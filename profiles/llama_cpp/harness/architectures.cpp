#include "architectures.h"

#include <llama-arch.h>

std::vector<const char *> architecture_names() {
    std::vector<const char *> names;
    names.reserve(LLM_ARCH_UNKNOWN);
    for (int arch = 0; arch < LLM_ARCH_UNKNOWN; arch++) {
        names.push_back(llm_arch_name(static_cast<llm_arch>(arch)));
    }
    return names;
}
