#include "base/words.h"

#include <ctype.h>
#include <string.h>

bool sp_words_split(const char * text, struct sp_strings * words) {
    char *end = sp_allocate(strlen(text) + 1, 1), *word = NULL, quote = 0;
    for (const char * c = text; *c; c++) {
        bool escapes = *c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`\n", c[1])));
        if (escapes && (c[1] == '\n' || c[1] == '\r')) {
            c++;
        } else if (quote || !isspace((unsigned char) *c)) {
            if (!word) {
                SP_PUSH(words, word = end);
            }
            if (quote ? *c == quote : *c == '"' || *c == '\'') {
                quote = (char) (quote ? 0 : *c);
            } else {
                *end++ = *(c += escapes); // NOLINT(clang-analyzer-core.NullDereference): sp_allocate cannot fail
            }
        } else if (word) {
            end++;
            word = NULL;
        }
    }
    return !quote; // NOLINT(clang-analyzer-unix.Malloc): the words own it
}

const char * sp_word_quoted(const char * word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*word && !word[strspn(word, plain)]) {
        return word;
    }
    char * quoted = sp_format("'");
    for (const char * c = word; *c; c++) {
        sp_append(&quoted, *c == '\'' ? "'\\%c'" : "%c", *c);
    }
    sp_append(&quoted, "'");
    return quoted;
}
