#include "base/log.h"

#include "base/process.h"
#include "base/redact.h"
#include "base/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool sp_is_verbose;

void sp_log_stage(double * start, const char * format, ...) {
    if (sp_is_verbose) {
        char text[256];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        fprintf(stderr, "shapeproof: %s (%.2f s)\n", text, sp_seconds() - *start);
    }
    *start = sp_seconds();
}

void sp_log_command(const struct sp_strings * words) {
    char * line = NULL;
    for (size_t i = 0; sp_is_verbose && i < words->count; i++) {
        const char * word = words->items[i];
        sp_append(&line, " %s", sp_word_quoted(strchr(word, '\n') ? SP_HIDDEN : sp_flag_redact(word)));
    }
    if (line) {
        fprintf(stderr, "shapeproof: runs%s\n", line);
    }
    free(line);
}
