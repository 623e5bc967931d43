#include "analyzer/source/changes.h"

#include "analyzer/source/digest.h"
#include "analyzer/source/functions.h"
#include "base/file.h"
#include "base/map.h"
#include "rules/history.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum side { NEITHER, OLD, NEW };

// Comments go too.
static char * without_spaces(const char * text, size_t size) {
    char *dense = sp_allocate(size + 1, 1), *end = dense;
    for (const char *c = text, *last = text + size; c < last; c++) {
        if (sp_starts_with(c, "//") || sp_starts_with(c, "/*")) {
            const char * close = strstr(c + 2, c[1] == '/' ? "\n" : "*/");
            c = close ? close + (c[1] == '*') : last;
        } else if (!isspace((unsigned char) *c)) {
            *end++ = *c;
        }
    }
    return dense;
}

static const struct sp_strings * functions_of(const char * path, struct sp_map * files) {
    struct sp_strings * texts = sp_map_get(files, sp_number_of(path));
    if (!texts) {
        struct sp_functions functions = sp_functions_in(path);
        sp_map_put(files, sp_number_of(path), texts = sp_allocate(1, sizeof *texts));
        for (size_t i = 0; i < functions.count; i++) {
            SP_PUSH(texts, without_spaces(functions.items[i].text, functions.items[i].size));
        }
    }
    return texts;
}

static bool has_pieces(const char * text, const char * pieces, const char * end) {
    while (text && pieces < end) {
        const char * gap = memmem(pieces, (size_t) (end - pieces), "...", strlen("..."));
        size_t size = (size_t) ((gap ? gap : end) - pieces);
        text = memmem(text, strlen(text), pieces, size);
        pieces = gap ? gap + strlen("...") : end;
    }
    return text;
}

static bool any_has(const struct sp_strings * paths, const char * tokens, struct sp_map * files) {
    char * pattern = without_spaces(tokens, strlen(tokens));
    bool found = false;
    for (size_t i = 0; !found && i < paths->count; i++) {
        const struct sp_strings * functions = functions_of(paths->items[i], files);
        for (const char *start = pattern, *end; !found && *start; start = end + (*end != 0)) {
            end = strchrnul(start, '|');
            for (size_t j = 0; !found && j < functions->count; j++) {
                found = has_pieces(functions->items[j], start, end);
            }
        }
    }
    free(pattern);
    return found;
}

static enum side side_in(const struct sp_strings * paths, const struct sp_change_record * change,
                         struct sp_map * files) {
    return any_has(paths, change->sign, files)        ? (change->is_sign_of_old ? OLD : NEW)
           : any_has(paths, change->otherwise, files) ? (change->is_sign_of_old ? NEW : OLD)
                                                      : NEITHER;
}

// A tree without the file's backend has nothing to say, and counts as new.
static enum side side_of(const char * folder, const struct sp_change_record * change, struct sp_map * files) {
    const char *path = sp_format("%s/%s", folder, change->file), *backend = sp_path_parent(path);
    enum side side = sp_file_exists(backend) ? side_in(SP_STRINGS(path), change, files) : NEW;
    struct sp_strings others = {0}; // the code may have moved
    struct dirent ** entries = NULL;
    for (int i = side ? 0 : scandir(backend, &entries, NULL, alphasort); i-- > 0;) {
        if (sp_strings_match(SP_STRINGS("*.c", "*.cpp", "*.cu", "*.cuh"), entries[i]->d_name)) {
            SP_PUSH(&others, sp_format("%s/%s", backend, entries[i]->d_name));
        }
    }
    return side ? side : side_in(&others, change, files);
}

struct sp_source_changes sp_source_changes_find(const char * folder) {
    struct sp_source_changes changes = {0};
    struct sp_map files = {0};
    for (size_t i = 0; i < SP_N_CHANGES; i++) {
        enum side side = side_of(folder, &sp_changes[i], &files);
        if (side != OLD) {
            SP_PUSH(&changes.present, sp_changes[i].name);
        }
        if (side == NEITHER) {
            SP_PUSH(&changes.uncertain, sp_changes[i].name);
        }
    }
    return changes;
}
