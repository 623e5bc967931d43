#include "analyzer/axes/digits.h"

#include "term/algebra.h"

static sp_term stride_of(const struct sp_reasoning * r, const struct sp_graph_tensor * tensor, size_t dimension,
                         int64_t block) {
    return dimension ? sp_product(r, tensor->nb[dimension], sp_number(r, block)) : tensor->nb[0];
}

// Where two strides are equal here, the axis of one element is the inner.
static bool lies_inside(const struct sp_reasoning * r, struct sp_level a, struct sp_level b) {
    sp_int x = sp_value_at(r, a.stride), y = sp_value_at(r, b.stride);
    if (x != y) {
        return x < y;
    }
    return a.stride != b.stride && sp_exact_quotient(r, b.stride, a.stride);
}

bool sp_levels_of(struct sp_reasoning * r, const struct sp_graph_tensor * tensor, int64_t block,
                  struct sp_levels * levels) {
    levels->count = 0;
    for (size_t i = 0; i < SP_DIMS; i++) {
        sp_term stride = stride_of(r, tensor, i, block);
        for (size_t j = 0; j < tensor->axes[i].count; j++) {
            struct sp_level level = {tensor->axes[i].items[j], stride};
            size_t at = levels->count++;
            for (; at && lies_inside(r, level, levels->items[at - 1]); at--) {
                levels->items[at] = levels->items[at - 1];
            }
            levels->items[at] = level;
            stride = sp_product(r, stride, level.axis.extent);
        }
    }
    for (size_t i = 0; i < levels->count; i++) {
        struct sp_level level = levels->items[i];
        sp_term end = sp_product(r, level.stride, level.axis.extent);
        if (sp_value_at(r, level.stride) <= 0 || sp_value_at(r, end) == SP_INFINITY) {
            return false;
        }
        if (i + 1 < levels->count && sp_value_at(r, end) > sp_value_at(r, levels->items[i + 1].stride)) {
            return sp_is_at_most(r, end, levels->items[i + 1].stride);
        }
    }
    return true;
}

struct placing {
    struct sp_reasoning * r;
    const struct sp_levels * levels;
    bool goes_back;
    struct sp_literals choices; // of digits; a view that fits does so whichever they were
};

static void keep_choice(struct placing * p, sp_term a, sp_term b) {
    struct sp_literals kept = p->r->literals;
    p->r->literals = p->choices;
    sp_is_at_most(p->r, a, b);
    p->choices = p->r->literals;
    p->r->literals = kept;
}

static bool is_one_step_short(const struct placing * p, sp_term rest, size_t level) {
    sp_term lack = sp_difference(p->r, p->levels->items[level].stride, rest);
    bool is = false;
    for (size_t i = 0; i < level; i++) {
        is |= lack == p->levels->items[i].stride;
    }
    return is;
}

static enum sp_fit find_digits(struct placing * p, sp_term number, bool is_stride, sp_term digits[SP_MAX_RUN]) {
    enum { MOST_MENDED = 2 }; // each further value would be a region of its own
    struct sp_reasoning * r = p->r;
    for (size_t i = p->levels->count; i-- > 0;) {
        sp_term stride = p->levels->items[i].stride, digit = sp_term_divide_roughly(&r->space->terms, number, stride);
        sp_term rest = sp_difference(r, number, sp_product(r, digit, stride));
        if (sp_value_at(r, rest) == SP_INFINITY) {
            return SP_FIT_UNKNOWN;
        }
        sp_int mended = sp_int_floor(sp_value_at(r, rest), sp_value_at(r, stride));
        if (sp_int_abs(mended) > MOST_MENDED) {
            keep_choice(p, sp_product(r, stride, sp_number(r, mended > 0 ? MOST_MENDED + 1 : -MOST_MENDED)), rest);
            return SP_FIT_UNKNOWN;
        }
        number = sp_difference(r, rest, sp_product(r, stride, sp_number(r, mended)));
        if (!sp_is_number(r, number, 0)) {
            keep_choice(p, sp_number(r, 0), number);
            keep_choice(p, stride, number);
        }
        if (is_stride && p->goes_back && is_one_step_short(p, number, i)) {
            sp_term lack = sp_difference(r, stride, number);
            digits[i] = sp_sum(r, digit, sp_number(r, mended + 1));
            while (i-- > 0) {
                bool is_it = lack == p->levels->items[i].stride;
                digits[i] = sp_number(r, -is_it);
                lack = is_it ? 0 : lack;
            }
            return SP_FITS;
        }
        digits[i] = sp_sum(r, digit, sp_number(r, mended));
    }
    return sp_is_equal(r, number, sp_number(r, 0)) ? SP_FITS : SP_FALLS_IN_GAP;
}

static int only_level(const struct placing * p, const sp_term * digits) {
    int found = -1;
    for (size_t i = 0; i < p->levels->count; i++) {
        if (!sp_is_number(p->r, digits[i], 0)) {
            if (found >= 0) {
                return -1;
            }
            found = (int) i;
        }
    }
    return found;
}

// How often a stretch goes through the whole of its level, where that is more than a coincidence. Else 0.
static sp_term count_rounds(struct placing * p, const struct sp_stretch * stretch, sp_term per_round) {
    struct sp_reasoning * r = p->r;
    sp_term rounds = sp_exact_quotient(r, stretch->count, per_round);
    sp_int count = sp_value_at(r, stretch->count), each = sp_value_at(r, per_round);
    if (rounds || count <= each || each <= 0 ||
        !(sp_are_related(r, stretch->count, per_round) || sp_is_fixed(r, stretch->count))) {
        return rounds;
    }
    sp_term next = p->levels->items[stretch->level + 1].axis.extent;
    rounds = sp_value_at(r, next) * each == count
                 ? next
                 : sp_term_atom(&r->space->terms, SP_TERM_QUOTIENT, stretch->count, per_round, 0);
    return sp_is_equal(r, stretch->count, sp_product(r, per_round, rounds)) ? rounds : 0;
}

static enum sp_fit add_stretches(struct placing * p, size_t dimension, sp_term count, sp_term stride,
                                 struct sp_placement * placement) {
    struct sp_reasoning * r = p->r;
    while (!sp_is_number(r, count, 1)) {
        if (placement->count == SP_MAX_RUN) {
            return SP_FIT_UNKNOWN;
        }
        struct sp_stretch stretch = {.dimension = dimension, .count = count};
        enum sp_fit fit = find_digits(p, stride, true, stretch.digits);
        if (fit != SP_FITS) {
            return sp_is_several(r, count) ? fit : SP_FITS; // the stride of one element addresses nothing
        }
        stretch.level = only_level(p, stretch.digits);
        sp_term per_round =
            stretch.level >= 0 && (size_t) stretch.level + 1 < p->levels->count
                ? sp_exact_quotient(r, p->levels->items[stretch.level].axis.extent, stretch.digits[stretch.level])
                : 0;
        sp_term rounds = per_round && !sp_is_number(r, per_round, 1) ? count_rounds(p, &stretch, per_round) : 0;
        stretch.count = rounds ? per_round : count;
        placement->stretches[placement->count++] = stretch;
        count = rounds ? rounds : sp_number(r, 1);
        stride = sp_product(r, stride, stretch.count);
    }
    return SP_FITS;
}

void sp_placement_reach(struct sp_reasoning * r, const struct sp_placement * placement, size_t level, sp_term ends[2]) {
    ends[0] = ends[1] = placement->start[level];
    for (const struct sp_stretch * stretch = placement->stretches; stretch < placement->stretches + placement->count;
         stretch++) {
        sp_term digit = stretch->digits[level];
        if (!sp_is_number(r, digit, 0)) {
            sp_term * end = &ends[sp_is_at_most(r, sp_number(r, 0), digit)];
            *end = sp_sum(r, *end, sp_product(r, digit, sp_difference(r, stretch->count, sp_number(r, 1))));
        }
    }
}

static bool stays_on_level(struct placing * p, const struct sp_placement * placement, size_t level) {
    sp_term ends[2];
    sp_placement_reach(p->r, placement, level, ends);
    return sp_is_at_most(p->r, sp_number(p->r, 0), ends[0]) &&
           sp_is_at_most(p->r, sp_sum(p->r, ends[1], sp_number(p->r, 1)), p->levels->items[level].axis.extent);
}

struct sp_placement sp_place_view(struct sp_reasoning * r, const struct sp_levels * levels,
                                  const struct sp_graph_tensor * view, sp_term offset, bool goes_back) {
    struct placing p = {r, levels, goes_back, {0}};
    struct sp_placement placement = {0};
    placement.fit = find_digits(&p, sp_product(r, offset, sp_number(r, view->block)), false, placement.start);
    for (size_t i = 0; placement.fit == SP_FITS && i < SP_DIMS; i++) {
        placement.fit = add_stretches(&p, i, view->ne[i], stride_of(r, view, i, view->block), &placement);
    }
    for (size_t i = 0; placement.fit == SP_FITS && i + levels->has_open_top < levels->count; i++) {
        placement.fit = stays_on_level(&p, &placement, i) ? SP_FITS : SP_CARRIES;
        placement.level = i;
    }
    if (placement.fit != SP_FITS) { // ahead of the last literal, which tells most
        size_t last = r->literals.count;
        SP_PUSH_ALL(&r->literals, &p.choices);
        if (last && p.choices.count) {
            struct sp_literal cause = r->literals.items[last - 1];
            SP_PUSH(&r->literals, cause);
        }
    }
    free(p.choices.items);
    return placement;
}
