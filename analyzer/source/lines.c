#include "analyzer/source/lines.h"

#include "analyzer/source/digest.h"
#include "base/file.h"
#include "base/map.h"

#include <string.h>

const struct sp_strings * sp_lines_of(const char * path) {
    static struct sp_map files;
    struct sp_strings * lines = sp_map_get(&files, sp_number_of(path));
    if (lines) {
        return lines;
    }
    lines = sp_allocate(1, sizeof *lines);
    sp_map_put(&files, sp_number_of(path), lines);
    for (char * line = sp_file_read(path, NULL); line && *line;) {
        char *end = line + strcspn(line, "\r\n"), *next = end + (*end != 0) + sp_starts_with(end, "\r\n");
        *end = 0;
        SP_PUSH(lines, line);
        line = next;
    }
    return lines;
}

const char * sp_line_at(const char * path, int line) {
    const struct sp_strings * lines = sp_lines_of(path);
    return line >= 1 && (size_t) line <= lines->count ? lines->items[line - 1] : "";
}
