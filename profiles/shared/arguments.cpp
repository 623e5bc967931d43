#include "arguments.h"

#include <cstring>

namespace {
int n_words;
char ** words;
} // namespace

void keep_arguments(int argc, char ** argv) {
    n_words = argc;
    words = argv;
}

std::vector<std::string> arguments_after(const char * option) {
    std::vector<std::string> values;
    for (int i = 1; i + 1 < n_words; i += 2) {
        if (std::strcmp(words[i], option) == 0) {
            values.emplace_back(words[i + 1]);
        }
    }
    return values;
}

std::string argument_after(const char * option) {
    const std::vector<std::string> values = arguments_after(option);
    return values.empty() ? "" : values.back();
}
