// One graph, as `shapes` shows it.
#pragma once

#include "analyzer/result/result.h"

struct sp_drawn_tensor {
    struct sp_shown_tensor tensor;
    struct sp_places trace;          // of the call that made it
    struct SP_LIST(size_t) operands; // earlier ones of the drawing
    size_t count;                    // of the tensors from that call that it stands for
    struct sp_strings rules;         // that it breaks
    bool is_node, is_shown;
};

struct sp_drawing {
    struct sp_title title;
    struct SP_LIST(struct sp_drawn_tensor) tensors;
    size_t n_nodes; // of the whole graph
    struct sp_assignment point;
    struct sp_strings definitions; // as in a finding
    const char * ending;           // why the run stopped before its end, or NULL
    struct sp_findings findings;   // over the whole ranges, if they were asked for
};
