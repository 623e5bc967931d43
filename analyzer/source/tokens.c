#include "analyzer/source/tokens.h"

#include <clang-c/Index.h>

#include <string.h>

static struct sp_tokens lex(const char * text, size_t size, bool comments) {
    static CXIndex index;
    index = index ? index : clang_createIndex(0, 0);
    // Skipped text is lexed and never parsed, which is quick.
    static const char opening[] = "#if 0\n";
    char * skipped = sp_format("%s%.*s\n#endif\n", opening, (int) size, text);
    struct CXUnsavedFile excerpt = {"excerpt.cpp", skipped, strlen(skipped)};
    CXTranslationUnit unit =
        clang_parseTranslationUnit(index, excerpt.Filename, (const char *[]) {"-undef", "-nostdinc"}, 2, &excerpt, 1,
                                   CXTranslationUnit_SingleFileParse);
    CXFile file = clang_getFile(unit, excerpt.Filename);
    CXToken * lexed = NULL;
    unsigned count = 0;
    clang_tokenize(unit,
                   clang_getRange(clang_getLocationForOffset(unit, file, sizeof opening - 1),
                                  clang_getLocationForOffset(unit, file, (unsigned) (sizeof opening - 1 + size))),
                   &lexed, &count);
    struct sp_tokens tokens = {0};
    for (unsigned i = 0; i < count; i++) {
        CXString spelling = clang_getTokenSpelling(unit, lexed[i]);
        unsigned line = 0, column = 0, offset = 0;
        clang_getSpellingLocation(clang_getTokenLocation(unit, lexed[i]), NULL, &line, &column, &offset);
        if ((clang_getTokenKind(lexed[i]) == CXToken_Comment) == comments && offset < sizeof opening - 1 + size) {
            SP_PUSH(&tokens,
                    (struct sp_token) {sp_format("%s", clang_getCString(spelling)), (int) line - 1, (int) column});
        }
        clang_disposeString(spelling);
    }
    clang_disposeTokens(unit, lexed, count);
    clang_disposeTranslationUnit(unit);
    free(skipped);
    return tokens;
}

struct sp_tokens sp_tokens_of(const char * text, size_t size) {
    return lex(text, size, false);
}

struct sp_tokens sp_comments_of(const char * text, size_t size) {
    return lex(text, size, true);
}

void sp_tokens_free(struct sp_tokens * tokens) {
    for (size_t i = 0; i < tokens->count; i++) {
        free((void *) tokens->items[i].text);
    }
    free(tokens->items);
}
