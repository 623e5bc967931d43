#include "analyzer/report/excerpt.h"

#include "analyzer/report/terminal.h"
#include "analyzer/source/arguments.h"
#include "analyzer/source/lines.h"

#include <inttypes.h>

enum { WIDTH = 108, LEAD = 24 }; // of a long line, so much is shown, and so much of that before the caret

static const char * line_of(struct sp_place place) {
    return place.file && *place.file == '/' ? sp_line_at(place.file, place.line) : "";
}

const char * sp_source_text(struct sp_place place) {
    char * text = sp_format("%s", line_of(place) + strspn(line_of(place), " \t"));
    for (char * c = text; *c; c++) {
        *c = (char) (*c == '\t' ? ' ' : *c);
    }
    return text;
}

void sp_put_excerpt(FILE * stream, struct sp_place place) {
    const char * text = sp_source_text(place);
    size_t indent = strspn(line_of(place), " \t"), length = strlen(text);
    size_t at = (size_t) place.column > indent ? (size_t) place.column - indent - 1 : 0;
    at = at < length ? at : 0;
    size_t first = length > WIDTH && at > WIDTH / 2 ? at - LEAD : 0;
    while (sp_continues_character(text[first])) {
        first++;
    }
    if (!length) {
        return;
    }
    int margin = fprintf(stream, "%5d", place.line), column = first ? (int) strlen("...") : 0;
    sp_put_line(stream, sp_format(" | %s%s", first ? "..." : "", sp_cut_short(text + first, WIDTH)));
    for (size_t i = first; i < at; i++) {
        column += !sp_continues_character(text[i]);
    }
    char * marks = sp_format("^");
    for (size_t i = 1; i < sp_word_length(text + at); i++) {
        sp_append(&marks, "~");
    }
    fprintf(stream, "%*s | %*s", margin, "", column, "");
    sp_put_coloured(stream, SP_GREEN, marks);
    fputc('\n', stream);
}

const char * sp_tensor_label(const struct sp_shown_tensor * tensor) {
    struct sp_place place = tensor->made_at;
    const char * name = tensor->name + strspn(tensor->name, " ");
    bool is_made_up = sp_strings_match(SP_STRINGS("", "(*", "node_[0-9]*", "leaf_[0-9]*"), name);
    const char * variable =
        is_made_up && *line_of(place) && place.column ? sp_call_target(place.file, place.line, place.column) : NULL;
    return variable ? variable : *name ? name : "(unnamed)";
}

size_t sp_tensor_rank(const struct sp_shown_tensor * tensor) {
    size_t rank = SP_DIMS;
    while (rank > 1 && tensor->ne[rank - 1].value == 1 && !tensor->ne[rank - 1].formula) {
        rank--;
    }
    return rank;
}

const char * sp_sizes_text(const struct sp_size * sizes, size_t count, enum sp_size_style style) {
    struct sp_strings parts = {0};
    for (const struct sp_size * size = sizes; size < sizes + count; size++) {
        const char * number = sp_format("%" PRId64, size->value);
        SP_PUSH(&parts, !size->name || style == SP_SIZE_VALUE    ? number
                        : style == SP_SIZE_NAME && size->formula ? size->name
                                                                 : sp_format("%s = %s", size->name, number));
    }
    return sp_strings_join(&parts, ", ");
}
