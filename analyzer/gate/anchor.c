#include "analyzer/gate/anchor.h"

#include "analyzer/source/digest.h"
#include "analyzer/source/lines.h"
#include "base/file.h"

#include <ctype.h>
#include <string.h>

// A comment at its end is left out, and so is white space.
static char * code_of(const char * line) {
    char *code = sp_allocate(strlen(line) + 1, 1), *end = code;
    for (; *line && !sp_starts_with(line, "//"); line++) {
        if (isgraph((unsigned char) *line)) {
            *end++ = *line;
        }
    }
    return code;
}

struct sp_line_numbers sp_lines_like(const char * file, const char * source) {
    struct sp_line_numbers numbers = {0};
    const struct sp_strings * lines = sp_lines_of(file);
    for (size_t i = 0; i < lines->count; i++) {
        char * code = code_of(lines->items[i]);
        if (sp_equal(code, source)) {
            SP_PUSH(&numbers, (int) i + 1);
        }
        free(code);
    }
    return numbers;
}

const char * sp_fingerprint(const struct sp_finding * finding, const char * file) {
    struct sp_digest digest;
    sp_digest_start(&digest);
    sp_digest_strings(&digest, SP_STRINGS(finding->rule, file, finding->place.function, finding->source,
                                          sp_format("%d %d", finding->ordinal, finding->aborts)));
    return sp_format("%s", sp_digest_key(&digest).text);
}

void sp_anchor(const char * root, struct sp_finding * finding) {
    if (finding->fingerprint) {
        return;
    }
    struct sp_place place = finding->place;
    bool has_line = place.file && *place.file == '/' && place.line;
    // A captured graph has no lines, so there the message tells findings apart.
    finding->source = has_line     ? code_of(sp_line_at(place.file, place.line))
                      : place.line ? ""
                                   : code_of(finding->message);
    struct sp_line_numbers alike = has_line ? sp_lines_like(place.file, finding->source) : (struct sp_line_numbers) {0};
    for (size_t i = 0; i < alike.count; i++) {
        finding->ordinal += alike.items[i] >= place.function_line && alike.items[i] < place.line;
    }
    free(alike.items);
    finding->fingerprint = sp_fingerprint(finding, place.file ? sp_path_shorten(place.file, root) : NULL);
}
