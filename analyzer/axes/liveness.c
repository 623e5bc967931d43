#include "analyzer/axes/liveness.h"

#include <string.h>

#include "analyzer/axes/digits.h"
#include "analyzer/axes/views.h"

enum { MAX_MARKED = 1 << 20, MAX_SLICES = 64 };

struct readers SP_LIST(struct sp_placement);

// A tensor that nothing takes is what the graph is for.
static bool is_reader(const struct sp_graph_tensor * tensor) {
    return tensor->is_read || tensor->is_output || !tensor->is_viewed;
}

// False if some reader cannot be told apart from one of every channel.
static bool find_readers(struct sp_reasoning * r, const struct sp_whole_graph * graph, const struct sp_levels * levels,
                         struct readers * readers) {
    const struct sp_graph_tensor * owner = graph->nodes[r->node];
    for (size_t i = r->node + 1; i < graph->count; i++) {
        const struct sp_graph_tensor * view = graph->nodes[i];
        if (view->owner != owner || !is_reader(view)) {
            continue;
        }
        if (!view->has_layout || !view->op || view->op->flow == SP_FLOW_REGROUP || sp_breaks_layout(r, view)) {
            return false;
        }
        for (size_t j = 0; j < SP_DIMS; j++) {
            if (!sp_is_at_most(r, sp_number(r, 1), view->ne[j])) {
                return false;
            }
        }
        SP_PUSH(readers, sp_place_view(r, levels, view, view->offset, false));
        if (readers->items[readers->count - 1].fit != SP_FITS) {
            return false;
        }
    }
    return readers->count;
}

static bool is_constant(const struct sp_reasoning * r, const struct sp_placement * reader) {
    bool is = sp_is_fixed(r, reader->start[0]);
    for (const struct sp_stretch * next = reader->stretches; next < reader->stretches + reader->count; next++) {
        is &= sp_is_number(r, next->digits[0], 0) ||
              (sp_is_fixed(r, next->digits[0]) && sp_is_fixed(r, next->count) && sp_value_at(r, next->digits[0]) > 0);
    }
    return is;
}

// Each stretch repeats the set so far.
static void mark(const struct sp_reasoning * r, const struct sp_placement * reader, bool * read, size_t width) {
    bool * own = sp_allocate(width, sizeof *own);
    own[sp_value_at(r, reader->start[0])] = true;
    for (const struct sp_stretch * next = reader->stretches; next < reader->stretches + reader->count; next++) {
        size_t step = (size_t) sp_value_at(r, next->digits[0]), count = (size_t) sp_value_at(r, next->count);
        for (size_t at = width; step && at-- > 0;) {
            for (size_t i = 1; own[at] && i < count && !own[at + i * step]; i++) {
                own[at + i * step] = true;
            }
        }
    }
    for (size_t i = 0; i < width; i++) {
        read[i] |= own[i];
    }
    free(own);
}

// These two give the first channels that are not read, or an empty interval.
static struct sp_interval find_exactly(const struct sp_reasoning * r, const struct readers * readers, size_t width) {
    bool * read = sp_allocate(width + 1, sizeof *read);
    for (size_t i = 0; i < readers->count; i++) {
        mark(r, &readers->items[i], read, width);
    }
    size_t first = (size_t) ((bool *) memchr(read, false, width + 1) - read), end = first;
    while (end < width && !read[end]) {
        end++;
    }
    free(read);
    return (struct sp_interval) {first, (sp_int) end - 1};
}

// Each reader counts as taking all from its first channel to its last.
static struct sp_interval find_by_ends(struct sp_reasoning * r, const struct readers * readers, sp_term width) {
    sp_term covered = sp_number(r, 0), (*ends)[2] = sp_allocate(readers->count, sizeof *ends);
    for (size_t i = 0; i < readers->count; i++) {
        sp_placement_reach(r, &readers->items[i], 0, ends[i]);
    }
    for (bool grows = true; grows;) {
        grows = false;
        for (size_t i = 0; i < readers->count; i++) {
            if (sp_value_at(r, ends[i][0]) <= sp_value_at(r, covered) &&
                sp_value_at(r, covered) <= sp_value_at(r, ends[i][1])) {
                grows = sp_is_at_most(r, ends[i][0], covered);
                covered = sp_sum(r, ends[i][1], sp_number(r, 1));
            }
        }
    }
    struct sp_interval unread = {sp_value_at(r, covered), sp_value_at(r, width) - 1};
    for (size_t i = 0; unread.lo <= unread.hi && i < readers->count; i++) {
        if (sp_is_at_most(r, covered, ends[i][1]) && !sp_is_at_most(r, ends[i][0], covered)) {
            unread.hi = sp_int_min(unread.hi, sp_value_at(r, ends[i][0]) - 1);
        }
    }
    free(ends);
    return sp_is_at_most(r, width, covered) ? (struct sp_interval) {1, 0} : unread;
}

// The bytes of a row that a view takes at this point. Empty unless it is taken from the owner itself.
static struct sp_interval span_of(const struct sp_reasoning * r, const struct sp_graph_tensor * view,
                                  const struct sp_graph_tensor * owner, sp_int row) {
    const struct sp_graph_tensor * source = view->sources[0];
    if (view->owner != owner || !view->has_layout || !view->op || view->op->flow != SP_FLOW_VIEW ||
        (source && source->op && source->op->flow == SP_FLOW_VIEW)) {
        return (struct sp_interval) {1, 0};
    }
    sp_int start = sp_value_at(r, view->offset) % row, end = start;
    for (size_t i = 0; i < SP_DIMS; i++) {
        end += sp_value_at(r, view->nb[i]) < row ? (sp_value_at(r, view->ne[i]) - 1) * sp_value_at(r, view->nb[i]) : 0;
    }
    return (struct sp_interval) {start, end};
}

// A wrong offset mostly lies in the last view that overlaps another, or else in the one that starts last in a row.
static size_t find_suspect(const struct sp_reasoning * r, const struct sp_whole_graph * graph, sp_int row) {
    const struct sp_graph_tensor * owner = graph->nodes[r->node];
    size_t suspect = r->node;
    sp_int highest = -1;
    for (size_t i = r->node + 1; i < graph->count; i++) {
        struct sp_interval own = span_of(r, graph->nodes[i], owner, row);
        sp_int rank = sp_interval_is_empty(own) ? -1 : own.lo;
        for (size_t j = r->node + 1; rank >= 0 && j < graph->count; j++) {
            struct sp_interval other = span_of(r, graph->nodes[j], owner, row);
            rank = i != j && !sp_interval_is_empty(other) && other.lo <= own.hi && own.lo <= other.hi
                       ? row + graph->nodes[i]->order
                       : rank;
        }
        suspect = rank > highest ? i : suspect;
        highest = sp_int_max(highest, rank);
    }
    return suspect;
}

// Several results may be computed as one, stacked behind the tokens, and each be taken by a view. One view alone is a
// choice.
static void find_unread_slice(struct sp_reasoning * r, const struct sp_whole_graph * graph, const struct sp_run * run) {
    const struct sp_graph_tensor * owner = graph->nodes[r->node];
    struct sp_axis top = run->items[run->count - 1];
    sp_term inner = sp_number(r, 1);
    for (size_t i = 0; i + 1 < run->count; i++) {
        inner = sp_product(r, inner, run->items[i].extent);
    }
    if (top.kind == SP_AXIS_TOKENS || !sp_is_fixed(r, top.extent) || sp_value_at(r, top.extent) > MAX_SLICES ||
        !inner || sp_is_fixed(r, inner) || sp_value_at(r, inner) < 1) {
        return;
    }
    struct sp_levels levels = {
        {{{inner, SP_AXIS_UNKNOWN}, owner->nb[0]}, {top, sp_product(r, inner, owner->nb[0])}}, 2, true};
    struct readers readers = {0};
    bool read[MAX_SLICES + 1] = {0}, is_known = find_readers(r, graph, &levels, &readers) && readers.count > 1;
    for (size_t i = 0; is_known && i < readers.count; i++) {
        sp_term ends[2];
        sp_placement_reach(r, &readers.items[i], 1, ends);
        is_known = sp_is_fixed(r, ends[0]) && sp_is_fixed(r, ends[1]) && sp_value_at(r, ends[0]) >= 0;
        for (sp_int at = sp_value_at(r, ends[0]); is_known && at <= sp_value_at(r, ends[1]) && at < MAX_SLICES; at++) {
            read[at] = true;
        }
    }
    long long unread = (bool *) memchr(read, false, sizeof read) - read, count = (long long) sp_value_at(r, top.extent);
    if (is_known && unread < count) {
        sp_note_confusion(
            r, SP_RULE_UNREAD_CHANNELS, 1,
            sp_format("slice %lld of the %lld that are computed is in no view that is read", unread, count));
        r->confusions.items[r->confusions.count - 1].node =
            find_suspect(r, graph, count * sp_value_at(r, levels.items[1].stride));
    }
    free(readers.items);
}

static void find_unread_in_rows(struct sp_reasoning * r, const struct sp_whole_graph * graph, struct sp_run run) {
    const struct sp_graph_tensor * owner = graph->nodes[r->node];
    sp_term width = sp_number(r, 1);
    for (size_t i = 0; i < run.count && run.items[i].kind == SP_AXIS_CHANNELS; i++) {
        width = sp_product(r, width, run.items[i].extent);
    }
    struct sp_levels levels = {
        {{{width, SP_AXIS_CHANNELS}, owner->nb[0]}, {{0}, sp_product(r, width, owner->nb[0])}}, 2, true};
    struct readers readers = {0};
    if (!sp_is_number(r, width, 1) && sp_value_at(r, width) > 0 && find_readers(r, graph, &levels, &readers)) {
        bool is_exact = sp_is_fixed(r, width) && sp_value_at(r, width) <= MAX_MARKED;
        for (size_t i = 0; i < readers.count; i++) {
            is_exact &= is_constant(r, &readers.items[i]);
        }
        struct sp_interval unread =
            is_exact ? find_exactly(r, &readers, (size_t) sp_value_at(r, width)) : find_by_ends(r, &readers, width);
        bool is_lane = unread.lo == 1 && unread.hi + 1 == sp_value_at(r, width); // one number, padded for a kernel
        if (!sp_interval_is_empty(unread) && !(is_lane && is_exact && unread.hi > 1)) {
            sp_note_confusion(
                r, SP_RULE_UNREAD_CHANNELS, 1,
                sp_format("channels %lld to %lld of the %lld that are computed are in no view that is read",
                          (long long) unread.lo, (long long) unread.hi, (long long) sp_value_at(r, width)));
            r->confusions.items[r->confusions.count - 1].node =
                find_suspect(r, graph, sp_value_at(r, levels.items[1].stride));
        }
    }
    free(readers.items);
}

void sp_find_unread_channels(struct sp_reasoning * r, const struct sp_whole_graph * graph) {
    const struct sp_graph_tensor * owner = graph->nodes[r->node];
    if (owner->owner != owner || !owner->op || !sp_is_computed(owner) || is_reader(owner) || owner->block != 1) {
        return;
    }
    struct sp_run run = sp_run_of(owner->axes, SP_DIMS);
    size_t n_before = r->confusions.count;
    find_unread_in_rows(r, graph, run);
    if (run.count > 1 && r->confusions.count == n_before && owner->op->flow != SP_FLOW_PACKED) {
        find_unread_slice(r, graph, &run);
    }
}
