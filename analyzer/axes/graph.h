// A whole graph with a term for each size, and what each of its dimensions is made of.
#pragma once

#include "analyzer/solve/space.h"
#include "rules/ops.h"

// Channels are the rows of a weight. Tokens are what a weight is applied to, and so also sequences and cells.
enum sp_axis_kind { SP_AXIS_UNKNOWN, SP_AXIS_CHANNELS, SP_AXIS_TOKENS };

struct sp_axis {
    sp_term extent;
    enum sp_axis_kind kind;
};

enum { SP_MAX_AXES = 4 }; // of one dimension; more count as one

// Innermost first. Their product is the dimension's extent, and an extent of 1 has none.
struct sp_axes {
    struct sp_axis items[SP_MAX_AXES];
    size_t count;
};

struct sp_graph_tensor {
    // Given. A tensor with no layout, or a node with no `op`, is taken as it comes.
    bool has_layout, is_node, is_output;
    const struct sp_op * op;
    sp_term ne[SP_DIMS], nb[SP_DIMS], offset;
    int64_t size, block; // of a node's type
    int64_t params[SP_DIMS];
    uint64_t order; // greater for a node that was made later
    struct sp_graph_tensor *sources[SP_MAX_SOURCES], *owner;

    // Learnt.
    struct sp_axes axes[SP_DIMS];
    bool has_axes;
    bool is_written, is_read, is_viewed;        // by a node that computes; the last by one that does not
    const struct sp_graph_tensor * first_shape; // of a flat leaf: the first reshape of it
    sp_term index_end;                          // its values lie below this; may be 0
};

struct sp_whole_graph {
    struct sp_graph_tensor ** nodes; // in order
    size_t count;
    bool is_complete; // no more nodes will join it
};

static inline bool sp_is_computed(const struct sp_graph_tensor * tensor) {
    return tensor->is_node && !(tensor->op && tensor->op->is_view);
}
