// What a stage needs of llama.cpp's private code. In a tree that lacks it, that stage alone is undecided.
#pragma once

#include <string>

// Whether a cut of assumptions.yaml with this callee matched a function.
bool has_cut(const char * callee);
// `callee` is that of a cut in assumptions.yaml, and `function` what it is meant to cut.
void need_cut(const char * callee, const char * function);
// For a stand-in. `problem` is the compiler's first error.
[[noreturn]] void lack(const std::string & ability, const std::string & problem);
