// Turns the addresses in a record into places in the user's source.
#pragma once

#include "analyzer/build/program.h"
#include "analyzer/result/place.h"
#include "base/map.h"
#include "tracer/abi/protocol.h"

struct sp_symbolizer {
    const struct sp_program * program;
    struct sp_map known; // struct sp_places, by address
    struct sp_strings wanted;
};

// Asking for many stacks ahead saves starting the symbolizer for each.
void sp_symbolizer_want(struct sp_symbolizer * symbolizer, const struct sp_stack * stack);
// Innermost first, without the frames in ggml, in system headers and in shapeproof's support.
struct sp_places sp_symbolize_stack(struct sp_symbolizer * symbolizer, const struct sp_stack * stack);
struct sp_place sp_symbolize(struct sp_symbolizer * symbolizer, const struct sp_stack * stack);
