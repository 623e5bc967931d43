// What may be repeated of a user's command line, which can hold secrets in any word.
#pragma once

#include "base/text.h"

#define SP_HIDDEN "..."

// Keeps the names of options, short numbers, a GGUF file's name, and the labels that decide a graph. `previous` is the
// word before it, or an empty text.
const char * sp_word_redact(const char * previous, const char * word);
// The same for each argument. Of the program, its name is kept.
struct sp_strings sp_command_redact(const struct sp_strings * words);
// For a word that should be one name or path: up to where an argument, a value or a URL's host would start.
const char * sp_name_redact(const char * word);
// Whether an option or a macro is named as if its value were a secret.
bool sp_names_secret(const char * name);
// A compiler's flag, whole unless it may hold a secret.
const char * sp_flag_redact(const char * flag);
