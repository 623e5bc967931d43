#include "analyzer/source/arguments.h"

#include "analyzer/source/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINES = 12 }; // of one call

static bool is_in_word(char c) {
    return isalnum((unsigned char) c) || c == '_';
}

size_t sp_word_length(const char * text) {
    size_t length = 0;
    while (is_in_word(text[length])) {
        length++;
    }
    return length;
}

// Without white space and comments.
static char * code_from(const char * file, int line, int column) {
    char * code = sp_format("%s", "");
    bool is_comment = false;
    for (int i = 0; i < MAX_LINES && !strchr(code, ';'); i++) {
        const char * text = sp_line_at(file, line + i);
        for (text += i ? 0 : strnlen(text, (size_t) column - 1); *text && (is_comment || !sp_starts_with(text, "//"));
             text++) {
            if (sp_starts_with(text, is_comment ? "*/" : "/*")) {
                is_comment = !is_comment;
                text++;
            } else if (!is_comment && !isspace((unsigned char) *text)) {
                sp_append(&code, "%c", *text);
            }
        }
    }
    return code;
}

struct sp_strings sp_call_text(const char * file, int line, int column) {
    struct sp_strings parts = {0};
    char * code = code_from(file, line, column);
    const char *start = code, *at = code + sp_word_length(code);
    for (int depth = 0; *at && (depth || (!parts.count && *at == '(')); at++) {
        bool ends_part = depth ? depth == 1 && strchr(",)", *at) : true;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (ends_part) {
            SP_PUSH(&parts, sp_format("%.*s", (int) (at - start), start));
            start = at + 1;
        }
    }
    free(code);
    return parts;
}

const char * sp_call_target(const char * file, int line, int column) {
    const char *text = sp_line_at(file, line), *end = text + strnlen(text, (size_t) column - 1);
    int n_signs = 0;
    for (; end > text && strchr(" \t=", end[-1]); end--) {
        n_signs += end[-1] == '=';
    }
    const char * start = end;
    while (start > text && is_in_word(start[-1])) {
        start--;
    }
    return n_signs == 1 && start < end ? sp_format("%.*s", (int) (end - start), start) : NULL;
}

const char * sp_expression_name(const char * expression) {
    size_t length = sp_word_length(expression);
    const char * rest = expression + length;
    if (!length || isdigit((unsigned char) *expression)) {
        return NULL;
    }
    if (*rest == '.' || sp_starts_with(rest, "->") || sp_starts_with(rest, "::")) {
        return sp_expression_name(rest + (*rest == '.' ? 1 : 2));
    }
    // A function of something else, such as ggml_nrows(x), has another value at each call.
    bool is_accessor =
        sp_starts_with(expression, "n_") && *rest == '(' && sp_equal(rest + 1 + sp_word_length(rest + 1), ")");
    return !*rest || is_accessor ? sp_format("%.*s", (int) length, expression) : NULL;
}
