// What shapeproof passes to a profile's harness: --model FILE, --save-models DIR, and --describe ENTRY for each of
// `models`. With --args also --word for each of its words, --variable, --question, and --among for several
// architectures.
#pragma once

#include <string>
#include <vector>

void keep_arguments(int argc, char ** argv);
std::vector<std::string> arguments_after(const char * option);
// Empty if the option is not given.
std::string argument_after(const char * option);
