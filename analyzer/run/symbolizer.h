// Turns the addresses in a record into places in the user's source.
#pragma once

#include "analyzer/build/program.h"
#include "analyzer/result/place.h"
#include "base/map.h"
#include "tracer/abi/protocol.h"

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
