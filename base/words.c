#include "base/words.h"

#include <ctype.h>
#include <string.h>

bool sp_words_split(const char * text, struct sp_strings * words) {
    char * word = NULL;
    char quote = 0;
    for (const char * c = text; *c; c++) {
        bool escapes = *c == '\\' && c[1] && (!quote || (quote == '"' && strchr("\"\\$`\n", c[1])));
        if (escapes && (c[1] == '\n' || c[1] == '\r')) {
            c++;
        } else if (escapes) {
            sp_append(&word, "%c", *++c);
        } else if (quote ? *c == quote : *c == '"' || *c == '\'') {
            quote = (char) (quote ? 0 : *c);
            sp_append(&word, "%s", "");
        } else if (quote || !isspace((unsigned char) *c)) {
            sp_append(&word, "%c", *c);
        } else if (word) {
            SP_PUSH(words, word);
            word = NULL;
        }
    }
    if (word) {
        SP_PUSH(words, word);
    }
    return !quote;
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
