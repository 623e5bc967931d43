// Command lines as people type them. Nothing is expanded or run.
#pragma once

#include "base/text.h"

// Splits at white space, with a shell's quotes and backslashes. False if a quote is left open.
bool sp_words_split(const char * text, struct sp_strings * words);
// The word as a shell reads it back.
const char * sp_word_quoted(const char * word);
