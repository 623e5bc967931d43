// `shapes`: the graph at the usual point of a check's first setting that builds one.
#pragma once

#include "analyzer/plan/request.h"
#include "analyzer/result/drawing.h"

struct sp_shapes_options {
    const char *file, *tensor; // each narrows it, and may be NULL
    bool has_all_layers;
    bool has_findings; // which takes the whole check
};

bool sp_shapes(const struct sp_request * request, struct sp_shapes_options options, struct sp_drawing * drawing,
               struct sp_error * error);
