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

struct sp_assertion {
    const char * tokens; // of its condition, with spaces between
    int line;
};

struct sp_assertions SP_LIST(struct sp_assertion);

// Those that start and end in the first column, as ggml's do. None if the file cannot be read.
struct sp_functions sp_functions_in(const char * path);
// The body's tokens with a space around each, and no comments. Adds its GGML_ASSERTs to `assertions`, unless that is
// NULL.
char * sp_function_body(const struct sp_function * function, struct sp_assertions * assertions);
