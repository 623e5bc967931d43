// Lexes C, C++ or CUDA with libclang, which needs no headers for that.
#pragma once

#include "base/text.h"

struct sp_token {
    const char * text;
    int line, column; // in the text that was lexed
};

struct sp_tokens SP_LIST(struct sp_token);

// Without comments.
struct sp_tokens sp_tokens_of(const char * text, size_t size);
struct sp_tokens sp_comments_of(const char * text, size_t size);
void sp_tokens_free(struct sp_tokens * tokens);
