#include "analyzer/report/terminal.h"

#include "base/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 116, INDENT = 15, MAX_SUBJECTS = 12, LONG_WORD = 24 };

static void put(FILE * stream, const char * text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        fputc(iscntrl((unsigned char) text[i]) ? '?' : text[i], stream);
    }
}

void sp_put(FILE * stream, const char * text) {
    put(stream, text, strlen(text));
}

void sp_put_coloured(FILE * stream, enum sp_colour colour, const char * text) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool is_coloured = isatty(fileno(stream)) && !(refusal && *refusal) && terminal && !sp_equal(terminal, "dumb");
    fputs(is_coloured ? sp_format("\033[1;%dm", colour) : "", stream);
    sp_put(stream, text);
    fputs(is_coloured ? "\033[0m" : "", stream);
}

void sp_put_line(FILE * stream, const char * text) {
    put(stream, text, strlen(text));
    fputc('\n', stream);
}

void sp_put_row(FILE * stream, const char * label, const char * text) {
    fprintf(stream, "  %-*s", INDENT - 2, label);
    sp_put_line(stream, text);
}

void sp_put_wrapped(FILE * stream, const char * label, const char * text) {
    fprintf(stream, "  %-*s", INDENT - 2, label);
    for (size_t column = INDENT; *text; text += strspn(text, " \n")) {
        size_t length = strcspn(text, " \n");
        if (column > INDENT) {
            bool fits = column + 1 + length <= WIDTH;
            fprintf(stream, "%s%*s", fits ? " " : "\n", fits ? 0 : INDENT + 2, "");
            column = fits ? column + 1 : INDENT + 2;
        }
        put(stream, text, length);
        column += length;
        text += length;
    }
    fputc('\n', stream);
}

const char * sp_cut_short(const char * text, size_t width) {
    size_t length = width - strlen("...");
    if (strlen(text) <= width) {
        return text;
    }
    while (length && sp_continues_character(text[length])) {
        length--;
    }
    const char * space = memrchr(text, ' ', length);
    return sp_format("%.*s...",
                     (int) (space && text + length - space < LONG_WORD ? (size_t) (space + 1 - text) : length), text);
}

void sp_put_clipped(FILE * stream, const char * label, const char * text) {
    sp_put_row(stream, label, sp_cut_short(text, WIDTH - INDENT));
}

void sp_put_heading(FILE * stream, const char * place, enum sp_colour colour, const char * kind, const char * text) {
    sp_put_coloured(stream, SP_BOLD, sp_format("%s: ", place));
    sp_put_coloured(stream, colour, sp_format("%s: ", kind));
    sp_put_line(stream, text);
}

const char * sp_place_text(const struct sp_result * result, struct sp_place place) {
    if (!place.file) {
        return "(no source line)";
    }
    const char * file = sp_path_shorten(place.file, result->title.root);
    return place.line ? sp_format("%s:%d", file, place.line) : file;
}

const char * sp_assignment_text(const struct sp_assignment * assignment) {
    struct sp_strings parts = {0};
    for (size_t i = 0; i < assignment->count; i++) {
        struct sp_value value = assignment->items[i];
        SP_PUSH(&parts, value.label ? sp_format("%s=%s", value.name, value.label)
                                    : sp_format("%s=%" PRId64, value.name, value.number));
    }
    return parts.count ? sp_strings_join(&parts, " ") : "any run";
}

const char * sp_counted(size_t count, const char * noun) {
    return sp_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char * sp_subjects_count(const struct sp_result * result, size_t count) {
    return sp_counted(count, sp_equal(result->title.name, SP_OPERATIONS_TITLE)   ? "operation"
                             : sp_equal(result->title.name, SP_PROJECTORS_TITLE) ? "projector"
                                                                                 : "architecture");
}

const char * sp_subjects_text(const struct sp_result * result, const struct sp_strings * names) {
    struct sp_strings shown = {names->items, names->count < MAX_SUBJECTS ? names->count : MAX_SUBJECTS, 0};
    return sp_format("%s: %s%s", sp_subjects_count(result, names->count), sp_strings_join(&shown, ", "),
                     shown.count < names->count ? ", ..." : "");
}
