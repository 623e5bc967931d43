// A node and what ggml's CUDA backend did with it, as one row of JSON:
//     [number, outcome, op, op_params, result, source...]
// A tensor is null, or [type, ne, in a compute buffer], and for a view also nb, offset, its root's elements, and the
// root's number within the row.
#pragma once

#include "base/json.h"
#include "rules/tensor.h"

struct observation {
    json_int_t number;
    const char * outcome;
    int32_t op_params[SP_OP_PARAMS];
    struct sp_tensor tensors[1 + SP_MAX_SOURCES], roots[1 + SP_MAX_SOURCES]; // the node first
};

json_t * observation_write(size_t number, const char * outcome, const struct sp_tensor * node);
// It points into the row.
bool observation_read(json_t * row, struct observation * observation);
