#include "analyzer/axes/flow.h"

#include "analyzer/axes/regroup.h"
#include "analyzer/axes/views.h"

static struct sp_axes plain(const struct sp_reasoning * r, sp_term extent, enum sp_axis_kind kind) {
    struct sp_axes axes = {0};
    sp_axes_append(r, &axes, (struct sp_axis) {extent, kind});
    return axes;
}

void sp_give_plain_axes(const struct sp_reasoning * r, struct sp_graph_tensor * tensor) {
    for (size_t i = 0; i < SP_DIMS; i++) {
        tensor->axes[i] = plain(r, tensor->ne[i], SP_AXIS_UNKNOWN);
    }
    tensor->has_axes = true;
}

static enum sp_axis_kind kind_of(const struct sp_axes * axes) {
    return axes->count == 1 ? axes->items->kind : SP_AXIS_UNKNOWN;
}

static struct sp_axes of_kind(struct sp_axes axes, enum sp_axis_kind kind) {
    for (size_t i = 0; i < axes.count; i++) {
        axes.items[i].kind = axes.items[i].kind ? axes.items[i].kind : kind;
    }
    return axes;
}

static bool is_weight(const struct sp_graph_tensor * tensor) {
    return !tensor->owner->is_node && !tensor->owner->is_written &&
           (!tensor->is_node || (tensor->op && tensor->op->flow == SP_FLOW_REGROUP));
}

// A dimension that has grown or shrunk keeps its kind.
static void inherit(const struct sp_reasoning * r, struct sp_graph_tensor * node, size_t to,
                    const struct sp_graph_tensor * source, size_t from) {
    node->axes[to] =
        node->ne[to] == source->ne[from] ? source->axes[from] : plain(r, node->ne[to], kind_of(&source->axes[from]));
}

static const char * mixture(const struct sp_reasoning * r, const struct sp_run * run, struct sp_misfit misfit) {
    const char *inner = sp_axis_name(r, misfit.inner, misfit.inner.extent == run->items->extent),
               *outer = sp_axis_name(r, misfit.outer, false);
    return sp_equal(inner, outer) ? sp_format("two axes of %s", inner) : sp_format("%s and %s", inner, outer);
}

// For a dimension of each of two sources, which have the same extent. Returns the finer of their axes.
static struct sp_axes agree(struct sp_reasoning * r, const struct sp_graph_tensor * node, size_t i, size_t in_i,
                            size_t j, size_t in_j) {
    const struct sp_axes *a = &node->sources[i]->axes[in_i], *b = &node->sources[j]->axes[in_j];
    if (a->count <= 1 || b->count <= 1) {
        return b->count > a->count ? of_kind(*b, kind_of(a)) : of_kind(*a, kind_of(b));
    }
    struct sp_axes parts[SP_MAX_AXES] = {0};
    struct sp_run run = sp_run_of(a, 1);
    struct sp_misfit misfit = sp_regroup(r, run, sp_run_of(b, 1), parts);
    if (misfit.exists) {
        sp_note_confusion(r, SP_RULE_OPERAND_AXES, 1U << i | 1U << j,
                          sp_format("the operands have their %s in different orders, in dimension %zu",
                                    mixture(r, &run, misfit), in_i));
    }
    return *a;
}

// The second source may repeat along it.
static struct sp_axes broadcast(struct sp_reasoning * r, const struct sp_graph_tensor * node, size_t whole, size_t part,
                                size_t dimension) {
    const struct sp_graph_tensor *a = node->sources[whole], *b = node->sources[part];
    const struct sp_axes *x = &a->axes[dimension], *y = &b->axes[dimension];
    if (a->ne[dimension] == b->ne[dimension] ||
        (x->count > 1 && y->count > 1 && sp_is_equal(r, a->ne[dimension], b->ne[dimension]))) {
        return agree(r, node, whole, dimension, part, dimension);
    }
    bool differ =
        x->count == 1 && y->count == 1 && x->items->kind && y->items->kind && x->items->kind != y->items->kind;
    if (differ && sp_is_several(r, b->ne[dimension]) && !sp_is_equal(r, a->ne[dimension], b->ne[dimension])) {
        sp_note_confusion(r, SP_RULE_OPERAND_AXES, 1U << whole | 1U << part,
                          sp_format("one operand's %s are repeated along the other's %s, in dimension %zu",
                                    sp_axis_name(r, *y->items, !dimension), sp_axis_name(r, *x->items, !dimension),
                                    dimension));
    }
    return *x;
}

static void regroup(struct sp_reasoning * r, struct sp_graph_tensor * node,
                    const struct sp_graph_tensor * destination) {
    const struct sp_graph_tensor * source = node->sources[0];
    struct sp_run from = sp_run_of(source->axes, SP_DIMS), extents = {.count = SP_DIMS};
    // A cache has the axes that its owner gives it.
    if (!source->is_node && source->is_written) {
        return;
    }
    for (size_t i = 0; i < SP_DIMS; i++) {
        extents.items[i] = (struct sp_axis) {node->ne[i], SP_AXIS_UNKNOWN};
    }
    struct sp_axes axes[SP_DIMS] = {0}, unused[SP_MAX_RUN] = {0};
    struct sp_misfit misfit = sp_regroup(r, from, extents, axes);
    if (!misfit.exists && destination) {
        misfit = sp_regroup(r, from, sp_run_of(destination->axes, SP_DIMS), unused);
    }
    if (misfit.exists) {
        sp_note_confusion(r, SP_RULE_RESHAPE_AXES, 1,
                          sp_format("the new extents cut across the source's %s", mixture(r, &from, misfit)));
        return;
    }
    for (size_t i = 0; i < SP_DIMS; i++) {
        node->axes[i] = axes[i];
    }
}

static void multiply(struct sp_reasoning * r, struct sp_graph_tensor * node) {
    const struct sp_graph_tensor *a = node->sources[0], *b = node->sources[1];
    agree(r, node, 0, 0, 1, 0);
    node->axes[0] = of_kind(a->axes[1], is_weight(a) ? SP_AXIS_CHANNELS : SP_AXIS_UNKNOWN);
    bool has_tokens = is_weight(a) && !sp_is_fixed(r, b->ne[1]) && !is_weight(b);
    node->axes[1] = of_kind(b->axes[1], has_tokens ? SP_AXIS_TOKENS : SP_AXIS_UNKNOWN);
    for (size_t i = 2; i < SP_DIMS; i++) {
        node->axes[i] = a->ne[i] == b->ne[i] ? agree(r, node, 1, i, 0, i) : b->axes[i];
    }
}

static void join(struct sp_reasoning * r, struct sp_graph_tensor * node) {
    for (size_t i = 0; i < SP_DIMS; i++) {
        enum sp_axis_kind a = kind_of(&node->sources[0]->axes[i]), b = kind_of(&node->sources[1]->axes[i]);
        node->axes[i] = (int64_t) i == node->params[0] ? plain(r, node->ne[i], a == b ? a : SP_AXIS_UNKNOWN)
                                                       : agree(r, node, 0, i, 1, i);
    }
}

// Each pair of digits is a source and one of its dimensions.
static void gather(const struct sp_reasoning * r, struct sp_graph_tensor * node, const char * origins) {
    for (size_t i = 0; i < SP_DIMS; i++, origins += 3) {
        if (*origins != '-') {
            inherit(r, node, i, node->sources[origins[0] - '0'], (size_t) (origins[1] - '0'));
        }
    }
}

static void compute(struct sp_reasoning * r, struct sp_graph_tensor * node) {
    const struct sp_graph_tensor * first = node->sources[0];
    switch (node->op->flow) {
    case SP_FLOW_REGROUP:
    case SP_FLOW_COPY:
        regroup(r, node, node->op->flow == SP_FLOW_COPY && node->sources[1] != node ? node->sources[1] : NULL);
        break;
    case SP_FLOW_PERMUTE:
        for (size_t i = 0; i < SP_DIMS; i++) {
            node->axes[(uint64_t) node->params[i] % SP_DIMS] = first->axes[i];
        }
        break;
    case SP_FLOW_TRANSPOSE:
        gather(r, node, "01 00 02 03");
        break;
    case SP_FLOW_ALONG:
        gather(r, node, "00 01 02 03");
        break;
    case SP_FLOW_BY_ROW:
        gather(r, node, "-- 01 02 03");
        break;
    case SP_FLOW_ARITHMETIC:
        for (size_t i = 0; i < SP_DIMS; i++) {
            node->axes[i] = broadcast(r, node, 0, 1, i);
        }
        break;
    case SP_FLOW_JOIN:
        join(r, node);
        break;
    case SP_FLOW_PRODUCT:
        multiply(r, node);
        break;
    case SP_FLOW_EXPERTS:
        gather(r, node, "01 20 12 --");
        node->axes[0] = of_kind(node->axes[0], SP_AXIS_CHANNELS);
        break;
    case SP_FLOW_GET_ROWS:
        gather(r, node, "00 10 11 12");
        break;
    case SP_FLOW_ATTENTION:
        gather(r, node, "-- 02 01 03");
        break;
    case SP_FLOW_SSM_CONV:
        gather(r, node, "01 -- 02 --");
        node->axes[1] = of_kind(node->axes[1], SP_AXIS_TOKENS);
        break;
    case SP_FLOW_VIEW:
    case SP_FLOW_PACKED:
    case SP_FLOW_NONE:
        break;
    }
}

// The ids that a sort makes are below the length of what it sorted.
static void follow_indices(struct sp_reasoning * r, struct sp_graph_tensor * node) {
    const struct sp_index_use * use = &node->op->indices;
    const struct sp_graph_tensor *first = node->sources[0], *ids = use->source ? node->sources[use->source] : NULL;
    bool moves = node->op->is_view || node->op->flow == SP_FLOW_REGROUP;
    node->index_end = node->op->sorts ? first->ne[0] : moves ? first->index_end : 0;
    if (ids && ids->index_end && !sp_is_at_most(r, ids->index_end, node->sources[use->table]->ne[use->dimension])) {
        sp_note_confusion(r, SP_RULE_INDEX_RANGE, 1U << use->table | 1U << use->source,
                          "the ids come from a sort of more entries than the table has rows");
    }
}

void sp_follow_node(struct sp_reasoning * r, struct sp_graph_tensor * node) {
    bool is_known = node->op && node->sources[0];
    for (int i = 0; is_known && i < SP_MAX_SOURCES; i++) {
        const struct sp_graph_tensor * source = node->sources[i];
        is_known = source ? source->has_layout && source->owner->has_layout : i >= node->op->n_sources;
    }
    for (size_t i = 0; is_known && i < SP_DIMS; i++) {
        is_known = sp_is_at_most(r, sp_number(r, 1), node->ne[i]);
    }
    if (is_known && node->op->flow == SP_FLOW_VIEW) {
        sp_follow_view(r, node);
    }
    if (!node->has_axes) {
        sp_give_plain_axes(r, node);
    }
    if (is_known) {
        compute(r, node);
        follow_indices(r, node);
    }
}
