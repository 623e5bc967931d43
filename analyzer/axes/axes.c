#include "analyzer/axes/axes.h"

#include "analyzer/axes/flow.h"
#include "analyzer/axes/liveness.h"

static bool is_flat(const struct sp_reasoning * r, const struct sp_graph_tensor * tensor) {
    return sp_is_number(r, sp_product(r, tensor->ne[1], sp_product(r, tensor->ne[2], tensor->ne[3])), 1);
}

static void note_uses(const struct sp_reasoning * r, struct sp_graph_tensor * node) {
    node->owner->is_written |= sp_is_computed(node) && node->owner != node;
    for (size_t i = 0; i < SP_MAX_SOURCES; i++) {
        struct sp_graph_tensor * source = node->sources[i];
        if (source && source != node) {
            *(sp_is_computed(node) ? &source->is_read : &source->is_viewed) = true;
        }
        if (source && !source->is_node && source->has_layout && !source->has_axes) {
            sp_give_plain_axes(r, source);
        }
    }
}

// A flat cache gets its axes from the first reshape of it, even if a view comes earlier.
static void shape_cache(const struct sp_reasoning * r, struct sp_graph_tensor * node) {
    struct sp_graph_tensor * leaf = node->sources[0];
    if (node->op && node->op->is_view && node->op->flow == SP_FLOW_REGROUP && leaf && !leaf->is_node &&
        leaf->is_written && leaf->has_layout && !leaf->first_shape && is_flat(r, leaf)) {
        sp_give_plain_axes(r, node);
        leaf->first_shape = node;
    }
}

void sp_check_axes(struct sp_reasoning * r, const struct sp_whole_graph * graph) {
    for (size_t i = 0; i < graph->count; i++) {
        note_uses(r, graph->nodes[i]);
    }
    for (size_t i = 0; i < graph->count; i++) {
        shape_cache(r, graph->nodes[i]);
    }
    for (r->node = 0; r->node < graph->count; r->node++) {
        if (graph->nodes[r->node]->has_layout) {
            sp_follow_node(r, graph->nodes[r->node]);
        }
    }
    for (r->node = 0; graph->is_complete && r->node < graph->count; r->node++) {
        sp_find_unread_channels(r, graph);
    }
}
