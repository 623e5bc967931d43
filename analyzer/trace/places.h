// Turns the addresses in a record into places in the user's source.
#pragma once

#include "analyzer/trace/program.h"
#include "analyzer/trace/protocol.h"
#include "base/map.h"

struct sp_place {
    const char * file; // absolute, or for a harness of shapeproof's own, its path in this repository; may be NULL
    const char * function;
    int line, column;
    int function_line; // at which the function starts; 0 if it is not known
};

struct sp_places SP_LIST(struct sp_place);

struct sp_atlas {
    const struct sp_program * program;
    struct sp_map known; // struct sp_places, by address
    struct sp_strings wanted;
};

// Asking for many stacks ahead saves starting the symbolizer for each.
void sp_atlas_want(struct sp_atlas * atlas, const struct sp_stack * stack);
// Innermost first, without the frames in ggml, in system headers and in shapeproof's support.
struct sp_places sp_atlas_trace(struct sp_atlas * atlas, const struct sp_stack * stack);
struct sp_place sp_atlas_place(struct sp_atlas * atlas, const struct sp_stack * stack);
