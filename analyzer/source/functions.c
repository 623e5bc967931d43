#include "analyzer/source/functions.h"

#include "base/file.h"

#include <clang-c/Index.h>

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
    static CXIndex index;
    index = index ? index : clang_createIndex(0, 0);
    // Skipped text is lexed and never parsed, which is quick.
    char * text = sp_format("#if 0\n%.*s\n#endif\n", (int) function->size, function->text);
    struct CXUnsavedFile excerpt = {"excerpt.cpp", text, strlen(text)};
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, excerpt.Filename, (const char *[]) {"-undef", "-nostdinc"}, 2, &excerpt, 1,
                                   CXTranslationUnit_SingleFileParse);
    CXFile file = clang_getFile(unit, excerpt.Filename);
    CXToken * tokens = NULL;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                  clang_getLocationForOffset(unit, file, (unsigned) excerpt.Length)),
                   &tokens, &count);
    char * body = NULL;
    size_t size = 0;
    struct reader reader = {open_memstream(&body, &size), assertions, NULL, -1, 0};
    bool started = false;
    for (unsigned i = 0; i < count; i++) {
        CXString token = clang_getTokenSpelling(unit, tokens[i]);
        unsigned line = 0;
        clang_getSpellingLocation(clang_getTokenLocation(unit, tokens[i]), NULL, &line, NULL, NULL);
        started |= sp_equal(clang_getCString(token), "{");
        if (started && clang_getTokenKind(tokens[i]) != CXToken_Comment) {
            read_token(&reader, clang_getCString(token), function->line + (int) line - 2);
        }
        clang_disposeString(token);
    }
    fclose(reader.body);
    clang_disposeTokens(unit, tokens, count);
    clang_disposeTranslationUnit(unit);
    free(text);
    return body;
}
