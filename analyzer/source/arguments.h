// The text of a call in the source.
#pragma once

#include "base/text.h"

// The callee that starts at that column, and then its arguments, each without white space. None if no call starts
// there.
struct sp_strings sp_call_text(const char * file, int line, int column);

// The variable or member to which that call's result is assigned on its line, or NULL.
const char * sp_call_target(const char * file, int line, int column);

// For `n`, `batch.n` and `model->n(layer)`, that is "n". NULL for any other expression.
const char * sp_expression_name(const char * expression);

// Of the word that starts the text.
size_t sp_word_length(const char * text);
