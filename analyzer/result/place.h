// A place in the user's source.
#pragma once

#include "base/text.h"

#include <string.h>

struct sp_place {
    const char * file; // absolute, or for a harness of shapeproof's own, its path in this repository; may be NULL
    const char * function;
    int line, column;
    int function_line; // at which the function starts; 0 if it is not known
};

struct sp_places SP_LIST(struct sp_place);

// By file and line.
static inline int sp_place_compare(struct sp_place a, struct sp_place b) {
    int order = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return order ? order : a.line - b.line;
}
