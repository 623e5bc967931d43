// The program's own names for sizes: what it passes to ggml_new_tensor_2d, ggml_reshape_3d and their like.
#pragma once

#include "analyzer/run/symbolizer.h"
#include "analyzer/solve/space.h"

struct sp_named_size {
    sp_term term;
    const char * name; // NULL for a literal number
    struct sp_place place;
    unsigned dimension;
};

struct sp_names {
    struct sp_space * space;
    struct sp_point point;
    struct sp_evaluator evaluator;
    struct SP_LIST(struct sp_named_size) given; // by the source
    struct SP_LIST(struct sp_named_size) used;  // for sizes that vary; no name stands for two of those
};

void sp_names_open(struct sp_names * names, struct sp_space * space, struct sp_symbolizer * symbolizer,
                   const struct sp_record * record, const struct sp_import * import, const struct sp_point * point);
void sp_names_close(struct sp_names * names);

// What the call that made a tensor says for one of its extents, or else what most other calls say for that size. May be
// NULL.
const char * sp_name_extent(struct sp_names * names, sp_term term, struct sp_place made_at, unsigned dimension,
                            bool asks_others);
// A size that varies, by the names in use, or as it is near the point. NULL if that is long.
const char * sp_name_formula(struct sp_names * names, sp_term term);
// "NAME = FORMULA" for each name in use that is not a parameter's.
struct sp_strings sp_names_define(struct sp_names * names);
