#include "analyzer/axes/regroup.h"

static enum sp_axis_kind common_kind(const struct sp_axis * axes, size_t count) {
    enum sp_axis_kind kind = count ? axes->kind : SP_AXIS_UNKNOWN;
    for (size_t i = 1; i < count; i++) {
        kind = axes[i].kind == kind ? kind : SP_AXIS_UNKNOWN;
    }
    return kind;
}

void sp_axes_append(const struct sp_reasoning * r, struct sp_axes * axes, struct sp_axis axis) {
    struct sp_axis * last = axes->count ? &axes->items[axes->count - 1] : NULL;
    if (sp_is_number(r, axis.extent, 1)) {
        return;
    }
    if (last && (axes->count == SP_MAX_AXES ||
                 (last->kind == axis.kind && sp_is_fixed(r, last->extent) && sp_is_fixed(r, axis.extent)))) {
        *last = (struct sp_axis) {sp_product(r, last->extent, axis.extent),
                                  last->kind == axis.kind ? axis.kind : SP_AXIS_UNKNOWN};
    } else {
        axes->items[axes->count++] = axis;
    }
}

struct sp_run sp_run_of(const struct sp_axes * axes, size_t count) {
    struct sp_run run = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < axes[i].count; j++) {
            run.items[run.count++] = axes[i].items[j];
        }
    }
    return run;
}

// What is left of each side starts at `i` and `j`.
struct regrouping {
    struct sp_reasoning * r;
    struct sp_run from, to;
    size_t i, j;
    struct sp_axes * result;
};

// The next so many of each side have the same product.
struct block {
    size_t n_from, n_to;
};

static void emit(struct regrouping * g, size_t at, sp_term extent, enum sp_axis_kind kind) {
    sp_axes_append(g->r, &g->result[at], (struct sp_axis) {extent, kind ? kind : g->to.items[at].kind});
}

// The first place at which both sides end an axis. A constant may stand for a parameter that a loop has counted.
static struct block find_block(struct regrouping * g, bool trusts_constants) {
    struct sp_reasoning * r = g->r;
    sp_term a = sp_number(r, 1);
    for (size_t i = g->i; i < g->from.count; i++) {
        sp_term b = sp_number(r, 1);
        a = sp_product(r, a, g->from.items[i].extent);
        for (size_t j = g->j; j < g->to.count; j++) {
            b = sp_product(r, b, g->to.items[j].extent);
            bool may_be_same =
                sp_are_related(r, a, b) || (trusts_constants && (sp_is_fixed(r, a) || sp_is_fixed(r, b)));
            bool is_end = i + 1 == g->from.count && j + 1 == g->to.count;
            if (is_end || a == b || (may_be_same && sp_value_at(r, a) == sp_value_at(r, b) && sp_is_equal(r, a, b))) {
                return (struct block) {i + 1 - g->i, j + 1 - g->j};
            }
        }
    }
    return (struct block) {g->from.count - g->i, g->to.count - g->j};
}

static size_t count_real(const struct sp_reasoning * r, const struct sp_axis * axes, size_t count, bool only_varying) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += only_varying ? !sp_is_fixed(r, axes[i].extent) : !sp_is_number(r, axes[i].extent, 1);
    }
    return found;
}

static bool is_tangled(const struct regrouping * g, struct block block) {
    const struct sp_axis *from = g->from.items + g->i, *to = g->to.items + g->j;
    return count_real(g->r, from, block.n_from, false) > 1 && count_real(g->r, to, block.n_to, false) > 1 &&
           count_real(g->r, from, block.n_from, true) + count_real(g->r, to, block.n_to, true);
}

// An axis of one element fits anywhere. Returns whether there was one.
static bool drop_single(struct regrouping * g, struct sp_axis * axes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!sp_is_fixed(g->r, axes[i].extent) && !sp_is_several(g->r, axes[i].extent)) {
            axes[i].extent = sp_number(g->r, 1);
            return true;
        }
    }
    return false;
}

// Two formulas of the same settings may divide each other though their polynomials do not.
static bool divides_by_settings(struct regrouping * g) {
    sp_term a = g->from.items[g->i].extent, b = g->to.items[g->j].extent;
    sp_int x = sp_value_at(g->r, a), y = sp_value_at(g->r, b);
    if (!sp_are_related(g->r, a, b)) {
        return false;
    }
    sp_term large = x < y ? b : a, small = x < y ? a : b;
    sp_term times = sp_term_atom(&g->r->space->terms, SP_TERM_QUOTIENT, large, small, 0);
    return sp_is_at_most(g->r, small, large) && sp_is_equal(g->r, large, sp_product(g->r, small, times));
}

// A relative shift reads n rows of 2n - 1 distances as 2n - 1 rows of n.
static bool is_relative_shift(const struct regrouping * g) {
    sp_term rows = g->from.items[g->i].extent, distances = g->to.items[g->j].extent;
    return !sp_is_fixed(g->r, rows) && g->from.items[g->i + 1].extent == distances &&
           sp_is_number(g->r, sp_difference(g->r, sp_product(g->r, rows, sp_number(g->r, 2)), distances), 1);
}

static void emit_block(struct regrouping * g, struct block block) {
    bool merges = count_real(g->r, g->to.items + g->j, block.n_to, false) == 1;
    enum sp_axis_kind kind = common_kind(g->from.items + g->i, block.n_from);
    for (size_t j = g->j; j < g->j + block.n_to; j++) {
        if (!merges || block.n_from == 1) {
            emit(g, j, g->to.items[j].extent, kind);
        }
        for (size_t i = 0;
             merges && block.n_from > 1 && !sp_is_number(g->r, g->to.items[j].extent, 1) && i < block.n_from; i++) {
            emit(g, j, g->from.items[g->i + i].extent, g->from.items[g->i + i].kind);
        }
    }
    g->i += block.n_from;
    g->j += block.n_to;
}

// False where neither of the next two divides the other as a polynomial.
static bool step(struct regrouping * g) {
    struct sp_axis *axis = &g->from.items[g->i], *extent = &g->to.items[g->j];
    bool is_unit = sp_is_number(g->r, extent->extent, 1);
    sp_term rest = is_unit ? 0 : sp_exact_quotient(g->r, extent->extent, axis->extent);
    if (rest) {
        emit(g, g->j, axis->extent, axis->kind);
        extent->extent = rest;
        g->i++;
        return true;
    }
    rest = sp_exact_quotient(g->r, axis->extent, extent->extent);
    if (rest) {
        emit(g, g->j++, extent->extent, axis->kind);
        axis->extent = rest;
    }
    return rest;
}

struct sp_misfit sp_regroup(struct sp_reasoning * r, struct sp_run from, struct sp_run extents,
                            struct sp_axes * result) {
    struct regrouping g = {r, from, extents, 0, 0, result};
    struct sp_misfit misfit = {0};
    while (g.i < g.from.count && g.j < g.to.count) {
        if (step(&g)) {
            continue;
        }
        struct block block = find_block(&g, false);
        block = is_tangled(&g, block) ? find_block(&g, true) : block;
        if (is_tangled(&g, block)) {
            if (drop_single(&g, g.from.items + g.i, block.n_from) || drop_single(&g, g.to.items + g.j, block.n_to)) {
                continue;
            }
            if (!misfit.exists && !is_relative_shift(&g) && !divides_by_settings(&g)) {
                misfit = (struct sp_misfit) {true, g.from.items[g.i], g.from.items[g.i + 1], g.j};
            }
        }
        emit_block(&g, block);
    }
    for (; g.j < g.to.count; g.j++) {
        emit(&g, g.j, g.to.items[g.j].extent, SP_AXIS_UNKNOWN);
    }
    return misfit;
}
