// The functions of one of ggml's kernel files, as tokens. CUDA cannot be parsed without its toolkit, but it can be
// lexed.
#pragma once

#include "base/text.h"

struct sp_function {
    const char * name;
    const char * text; // from its name to its closing brace
    size_t size;
    int line;
};

struct sp_functions SP_LIST(struct sp_function);

// Those that start and end in the first column, as ggml's do. None if the file cannot be read.
struct sp_functions sp_functions_in(const char * path);
