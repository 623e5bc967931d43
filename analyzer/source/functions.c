#include "analyzer/source/functions.h"

#include "analyzer/source/tokens.h"
#include "base/file.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

struct sp_functions sp_functions_in(const char * path) {
    struct sp_functions functions = {0};
    const char * line = sp_file_read(path, NULL);
    for (int number = 1; line && *line; number++) {
        const char *end = strchrnul(line, '\n'), *open = memchr(line, '(', (size_t) (end - line)), *name = open;
        while (name && name > line && (isalnum((unsigned char) name[-1]) || name[-1] == '_')) {
            name--;
        }
        bool is_definition = (isalpha((unsigned char) *line) || *line == '_') && name && name > line && name < open &&
                             open[strcspn(open, ";{")] == '{';
        const char * close = is_definition ? strstr(open, "\n}") : NULL;
        if (close) {
            SP_PUSH(&functions, (struct sp_function) {sp_format("%.*s", (int) (open - name), name), name,
                                                      (size_t) (close + 2 - name), number});
        }
        line = *end ? end + 1 : end;
    }
    return functions;
}

struct reader {
    FILE * body;
    struct sp_assertions * assertions;
    char * condition;
    int depth; // of parentheses in an assertion, or -1 outside one
    int line;
};

static void read_token(struct reader * reader, const char * token, int line) {
    fprintf(reader->body, " %s", token);
    if (sp_equal(token, "GGML_ASSERT") && reader->assertions) {
        *reader = (struct reader) {reader->body, reader->assertions, NULL, 0, line};
    } else if (reader->depth >= 0) {
        reader->depth -= sp_equal(token, ")");
        if (reader->depth > 0) {
            sp_append(&reader->condition, "%s%s", reader->condition ? " " : "", token);
        } else if (reader->condition) {
            SP_PUSH(reader->assertions, (struct sp_assertion) {reader->condition, reader->line});
            reader->depth = -1;
            return;
        }
        reader->depth += sp_equal(token, "(");
    }
}

char * sp_function_body(const struct sp_function * function, struct sp_assertions * assertions) {
    struct sp_tokens tokens = sp_tokens_of(function->text, function->size);
    char * body = NULL;
    size_t size = 0;
    struct reader reader = {open_memstream(&body, &size), assertions, NULL, -1, 0};
    bool started = false;
    for (size_t i = 0; i < tokens.count; i++) {
        started |= sp_equal(tokens.items[i].text, "{");
        if (started) {
            read_token(&reader, tokens.items[i].text, function->line + tokens.items[i].line - 1);
        }
    }
    fclose(reader.body);
    sp_tokens_free(&tokens);
    return body;
}
