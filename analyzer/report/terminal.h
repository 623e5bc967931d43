// Rows and phrases of the text report. Names and messages come from the checked program, so control characters are
// masked.
#pragma once

#include "analyzer/result/result.h"

#include <stdio.h>

enum sp_colour { SP_BOLD = 39, SP_RED = 31, SP_GREEN = 32, SP_YELLOW = 33 };

void sp_put(FILE * stream, const char * text);
// Only on a terminal, and not under NO_COLOR.
void sp_put_coloured(FILE * stream, enum sp_colour colour, const char * text);
void sp_put_line(FILE * stream, const char * text);
void sp_put_row(FILE * stream, const char * label, const char * text);
void sp_put_wrapped(FILE * stream, const char * label, const char * text);
// On one line, with "..." for what does not fit.
void sp_put_clipped(FILE * stream, const char * label, const char * text);
// "PLACE: KIND: TEXT", as compilers have it.
void sp_put_heading(FILE * stream, const char * place, enum sp_colour colour, const char * kind, const char * text);

static inline bool sp_continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

const char * sp_cut_short(const char * text, size_t width);

const char * sp_place_text(const struct sp_result * result, struct sp_place place);
const char * sp_assignment_text(const struct sp_assignment * assignment);
const char * sp_counted(size_t count, const char * noun);
const char * sp_subjects_count(const struct sp_result * result, size_t count);
const char * sp_subjects_text(const struct sp_result * result, const struct sp_strings * names);
