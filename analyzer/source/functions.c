#include "analyzer/source/functions.h"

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
