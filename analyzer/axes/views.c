#include "analyzer/axes/views.h"

#include "analyzer/axes/packed.h"

#include "analyzer/axes/digits.h"
#include "term/algebra.h"

static bool is_cache(const struct sp_graph_tensor * tensor) {
    return !tensor->owner->is_node && tensor->owner->is_written;
}

static bool splits_blocks(const struct sp_reasoning * r, const struct sp_graph_tensor * view) {
    bool splits = view->block > 1 && sp_value_at(r, view->offset) % view->size;
    for (size_t i = 1; view->block > 1 && i < SP_DIMS; i++) {
        splits |= sp_value_at(r, view->ne[i]) > 1 && sp_value_at(r, view->nb[i]) % view->size;
    }
    return splits;
}

static bool leaves_owner(const struct sp_reasoning * r, const struct sp_graph_tensor * view) {
    sp_int last = sp_value_at(r, view->offset), size = 0;
    for (size_t i = 0; i < SP_DIMS; i++) {
        last += (sp_value_at(r, view->ne[i]) / (i ? 1 : view->block) - 1) * sp_value_at(r, view->nb[i]);
        size += (sp_value_at(r, view->owner->ne[i]) / (i ? 1 : view->block) - 1) * sp_value_at(r, view->owner->nb[i]);
    }
    return last > size;
}

bool sp_breaks_layout(struct sp_reasoning * r, const struct sp_graph_tensor * view) {
    bool breaks = splits_blocks(r, view) || leaves_owner(r, view);
    r->is_local |= breaks;
    return breaks;
}

// Whether the outer counts pieces of a length that was rounded up to whole inner ones.
static bool counts_chunks(const struct sp_reasoning * r, sp_term outer, sp_term inner) {
    const struct sp_node * nodes = r->space->terms.nodes;
    sp_term atoms[SP_MAX_ATOMS];
    bool counts = false;
    for (size_t i = sp_term_atoms(&r->space->terms, outer, atoms); i-- > 0;) {
        sp_term divisor = nodes[atoms[i]].operands[1];
        counts |= nodes[atoms[i]].kind == SP_TERM_QUOTIENT && sp_exact_quotient(r, divisor, inner);
    }
    return counts;
}

// A token's channels become the two pixels of a patch, and the picture is then cut back to an odd side.
static bool is_patch(const struct sp_reasoning * r, struct sp_axis inner, struct sp_axis outer) {
    return sp_is_number(r, inner.extent, 2) && !sp_is_fixed(r, outer.extent);
}

static bool may_join(const struct sp_reasoning * r, struct sp_axis inner, struct sp_axis outer, bool as_chunks) {
    if (inner.kind && outer.kind && inner.kind != outer.kind && !is_patch(r, inner, outer)) {
        return false;
    }
    if (sp_is_fixed(r, inner.extent) && sp_is_fixed(r, outer.extent)) { // a loop may have counted the chunks
        return !as_chunks || outer.kind == SP_AXIS_TOKENS;
    }
    return counts_chunks(r, outer.extent, inner.extent);
}

static void join_neighbours(const struct sp_reasoning * r, struct sp_levels * levels, bool as_chunks) {
    size_t kept = 0;
    for (size_t i = 0; i < levels->count; i++) {
        struct sp_level level = levels->items[i], *last = kept ? &levels->items[kept - 1] : NULL;
        if (last && may_join(r, last->axis, level.axis, as_chunks) &&
            sp_product(r, last->stride, last->axis.extent) == level.stride) {
            last->axis = (struct sp_axis) {sp_product(r, last->axis.extent, level.axis.extent),
                                           is_patch(r, last->axis, level.axis) ? level.axis.kind : last->axis.kind};
        } else {
            levels->items[kept++] = level;
        }
    }
    levels->count = kept;
}

// Chunks are one axis, and nothing tells a wrong grouping of constant neighbours. False if there are neither.
static bool join_levels(const struct sp_reasoning * r, struct sp_levels * levels) {
    size_t before = levels->count;
    join_neighbours(r, levels, true);
    join_neighbours(r, levels, false);
    return levels->count < before;
}

// A cache of values may be declared by cells and laid out by channels.
static bool transpose(struct sp_reasoning * r, const struct sp_graph_tensor * leaf, const struct sp_graph_tensor * view,
                      struct sp_levels * levels) {
    struct sp_graph_tensor turned = *leaf;
    turned.axes[0] = leaf->axes[1];
    turned.axes[1] = leaf->axes[0];
    turned.nb[1] = sp_product(r, leaf->nb[0], leaf->ne[1]);
    if (view->block != 1 || !leaf->axes[0].count || !leaf->axes[1].count) {
        return false;
    }
    // A loop may have counted the cells since the cache was made.
    if (sp_is_fixed(r, view->nb[2]) && sp_value_at(r, view->nb[2]) == sp_value_at(r, turned.nb[1]) &&
        !sp_is_fixed(r, turned.nb[1]) && sp_is_equal(r, view->nb[2], turned.nb[1])) {
        turned.axes[0] = (struct sp_axes) {{{sp_number(r, sp_value_at(r, leaf->ne[1])), SP_AXIS_UNKNOWN}}, 1};
        turned.nb[1] = view->nb[2];
        turned.nb[2] = sp_product(r, turned.nb[1], leaf->ne[0]);
    }
    return sp_levels_of(r, &turned, 1, levels);
}

// A window moves on by one element, unless it lies in a cache, or along an axis that is no weight's.
static bool overlaps_in_channels(const struct sp_reasoning * r, const struct sp_levels * levels,
                                 const struct sp_placement * placement, bool is_in_cache) {
    const struct sp_stretch * end = placement->stretches + placement->count;
    for (const struct sp_stretch * a = placement->stretches; a < end; a++) {
        for (const struct sp_stretch * b = placement->stretches; a->level >= 0 && b < end; b++) {
            struct sp_axis axis = levels->items[a->level].axis;
            sp_term inner = a->digits[a->level], outer = b->digits[a->level];
            if (a == b || a->level != b->level || !(is_in_cache || axis.kind == SP_AXIS_CHANNELS) ||
                !sp_is_fixed(r, sp_product(r, sp_product(r, a->count, b->count), sp_product(r, inner, outer)))) {
                continue;
            }
            sp_int small = sp_value_at(r, inner), large = sp_value_at(r, outer);
            if (small > 0 && large > !is_in_cache && large % small == 0 && large < small * sp_value_at(r, a->count)) {
                return true;
            }
        }
    }
    return false;
}

// Whether it steps through channels once for each index of another axis, along which it never moves.
static bool mistakes_axis(struct sp_reasoning * r, const struct sp_levels * levels,
                          const struct sp_placement * placement) {
    const struct sp_stretch * end = placement->stretches + placement->count;
    for (size_t level = 0; level < levels->count; level++) {
        sp_term extent = levels->items[level].axis.extent;
        bool is_followed = !extent || sp_is_fixed(r, extent), is_mistaken = false;
        for (const struct sp_stretch * next = placement->stretches; !is_followed && next < end; next++) {
            struct sp_axis along = next->level < 0 ? (struct sp_axis) {0} : levels->items[next->level].axis;
            is_followed = !sp_is_number(r, next->digits[level], 0);
            is_mistaken |=
                next->count == extent && along.extent && sp_is_fixed(r, along.extent) && along.kind != SP_AXIS_TOKENS;
        }
        if (!is_followed && is_mistaken && sp_is_several(r, extent)) {
            return true;
        }
    }
    return false;
}

static void check_placement(struct sp_reasoning * r, const struct sp_levels * levels,
                            const struct sp_placement * placement, bool is_in_cache) {
    if (overlaps_in_channels(r, levels, placement, is_in_cache)) {
        sp_note_confusion(r, SP_RULE_VIEW_AXES, 1, "a view's rows overlap each other in its source's channels");
    } else if (mistakes_axis(r, levels, placement)) {
        sp_note_confusion(r, SP_RULE_VIEW_AXES, 1,
                          "a view steps through channels, where its source has an axis of that length");
    }
}

static void adopt(const struct sp_reasoning * r, const struct sp_levels * levels, const struct sp_placement * placement,
                  struct sp_graph_tensor * view) {
    for (const struct sp_stretch * next = placement->stretches; next < placement->stretches + placement->count;
         next++) {
        struct sp_axis from = next->level < 0 ? (struct sp_axis) {0} : levels->items[next->level].axis;
        // A varying number of a weight's rows may well be one for each token.
        bool is_same = from.kind != SP_AXIS_CHANNELS || sp_is_fixed(r, next->count) || !sp_is_fixed(r, from.extent);
        sp_axes_append(r, &view->axes[next->dimension],
                       (struct sp_axis) {next->count, is_same ? from.kind : SP_AXIS_UNKNOWN});
    }
    view->has_axes = true;
}

static const char * describe(const struct sp_reasoning * r, const struct sp_levels * levels,
                             const struct sp_placement * placement) {
    size_t at = placement->level;
    if (placement->fit == SP_FALLS_IN_GAP) {
        return "a view's offset or stride falls between the elements of its source";
    }
    const char * inner = sp_axis_name(r, levels->items[at].axis, !at);
    return at + 1 == levels->count ? sp_format("a view runs past its source's %s", inner)
                                   : sp_format("a view runs out of the %s of one of its source's %s", inner,
                                               sp_axis_name(r, levels->items[at + 1].axis, false));
}

// A view may step aside from its source to other channels of their owner, if it keeps the source's strides.
static bool steps_aside(struct sp_reasoning * r, const struct sp_graph_tensor * view, struct sp_levels * levels) {
    bool keeps_strides = view->sources[0] != view->owner && view->owner->has_axes &&
                         sp_place_view(r, levels, view, sp_number(r, 0), false).fit == SP_FITS;
    levels->has_open_top = true;
    return keeps_strides && sp_levels_of(r, view->owner, view->block, levels);
}

// A loop over chunks leaves their number as a constant, where a view's strides still have its formula.
static struct sp_graph_tensor with_chunks_counted(struct sp_reasoning * r, const struct sp_graph_tensor * view) {
    const struct sp_graph_tensor * source = view->sources[0];
    struct sp_graph_tensor counted = *view;
    for (size_t i = 1; sp_is_computed(source) && sp_is_fixed(r, source->nb[SP_DIMS - 1]) && i < SP_DIMS; i++) {
        sp_term atoms[SP_MAX_ATOMS], value = sp_number(r, sp_value_at(r, view->nb[i]));
        const struct sp_node * count =
            sp_term_atoms(&r->space->terms, view->nb[i], atoms) == 1 ? &r->space->terms.nodes[*atoms] : NULL;
        if (count && count->kind == SP_TERM_QUOTIENT && count->operands[1] == source->ne[1] &&
            sp_is_equal(r, view->nb[i], value)) {
            counted.nb[i] = value;
        }
    }
    return counted;
}

// A dimension that a view takes over whole needs no splitting, which the formulas of its axes may not allow.
static bool keep_dimensions(struct sp_reasoning * r, const struct sp_graph_tensor * view, struct sp_levels * levels) {
    struct sp_graph_tensor source = *view->sources[0];
    bool keeps = false;
    for (size_t i = 1; source.has_axes && i < SP_DIMS; i++) {
        if (source.axes[i].count > 1 && view->ne[i] == source.ne[i] && view->nb[i] == source.nb[i]) {
            source.axes[i] = (struct sp_axes) {{{source.ne[i], SP_AXIS_UNKNOWN}}, 1};
            keeps = true;
        }
    }
    return keeps && sp_levels_of(r, &source, view->block, levels);
}

enum reading { AS_DECLARED, GOING_BACK, JOINED, TRANSPOSED, IN_OWNER, KEPT_WHOLE, N_READINGS };

// False where the reading does not apply.
static bool read_as(struct sp_reasoning * r, enum reading reading, const struct sp_graph_tensor * view,
                    struct sp_levels * levels) {
    const struct sp_graph_tensor * source = view->sources[0];
    switch (reading) {
    case JOINED:
        return !is_cache(source) && join_levels(r, levels);
    case TRANSPOSED:
        return !source->is_node && transpose(r, source, view, levels);
    case KEPT_WHOLE:
        return keep_dimensions(r, view, levels);
    case IN_OWNER:
        return steps_aside(r, view, levels);
    default:
        return true;
    }
}

static void follow(struct sp_reasoning * r, struct sp_graph_tensor * view, bool is_packed) {
    const struct sp_graph_tensor *source = view->sources[0],
                                 *shape = source->first_shape ? source->first_shape : source;
    struct sp_levels declared = {.has_open_top = source == source->owner};
    if (!shape->has_axes || !sp_levels_of(r, shape, view->block, &declared)) {
        return;
    }
    struct sp_graph_tensor taken = with_chunks_counted(r, view);
    size_t n_before = r->literals.count;
    struct sp_literal cause = {0};
    const char * problem = NULL;
    for (enum reading reading = AS_DECLARED; reading < N_READINGS; reading++) {
        struct sp_levels levels = declared;
        if (!read_as(r, reading, view, &levels)) {
            continue;
        }
        size_t first = r->literals.count;
        struct sp_placement placement = sp_place_view(
            r, &levels, &taken, reading == IN_OWNER ? view->offset : sp_difference(r, view->offset, source->offset),
            reading == GOING_BACK);
        if (placement.fit == SP_FITS) { // why the other readings failed no longer matters
            for (size_t i = first; i < r->literals.count; i++) {
                r->literals.items[n_before++] = r->literals.items[i];
            }
            r->literals.count = n_before;
            if (!is_packed) {
                check_placement(r, &levels, &placement, is_cache(source) && levels.count > 1);
            }
            adopt(r, &levels, &placement, view);
            return;
        }
        if (reading == AS_DECLARED && placement.fit != SP_FIT_UNKNOWN) {
            problem = describe(r, &levels, &placement);
            cause = r->literals.count > first ? r->literals.items[r->literals.count - 1] : cause;
        }
    }
    if (problem && !is_packed) {
        sp_note_confusion(r, SP_RULE_VIEW_AXES, 1, problem);
        r->confusions.items[r->confusions.count - 1].cause = cause;
    }
}

// A picture's rows of tokens each end in a separator, but for the last.
static bool drops_last_row(const struct sp_reasoning * r, const struct sp_graph_tensor * view) {
    const struct sp_graph_tensor * source = view->sources[0];
    return source->is_node && view->offset == source->offset && view->ne[0] == source->ne[0] &&
           view->nb[1] == source->nb[1] && source->nb[2] == sp_product(r, source->nb[1], source->ne[1]) &&
           sp_is_number(r, sp_product(r, sp_product(r, view->ne[2], view->ne[3]), source->ne[3]), 1) &&
           !sp_is_number(r, source->ne[2], 1) &&
           sp_is_number(r, sp_difference(r, sp_product(r, source->ne[1], source->ne[2]), view->ne[1]), 1);
}

void sp_follow_view(struct sp_reasoning * r, struct sp_graph_tensor * view) {
    bool is_packed = view->sources[0]->op && view->sources[0]->op->flow == SP_FLOW_PACKED;
    if (sp_breaks_layout(r, view) || drops_last_row(r, view)) {
        return;
    }
    if (is_packed) {
        sp_check_packed_view(r, view);
    }
    follow(r, view, is_packed);
}
