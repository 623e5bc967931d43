#include "analyzer/solve/bisection.h"

#include <stdlib.h>

struct search {
    struct sp_bisection * bisection;
    struct sp_point * point;
    size_t * open; // positions of literals; a box looks at the first few, and moves those that hold to the end
    bool * is_needed;
};

// By ratio, since parameters are mostly multiplied.
static unsigned widest(const struct sp_box * box, uint64_t parameters) {
    unsigned best = 0;
    double most = 0;
    SP_EACH_BIT(index, parameters) {
        struct sp_interval side = box->sides[index];
        double width = (double) (uint64_t) (side.hi - side.lo) /
                       (1 + (double) (uint64_t) sp_int_min(sp_int_abs(side.lo), sp_int_abs(side.hi)));
        best = width > most ? index : best;
        most = width > most ? width : most;
    }
    return best;
}

// The last of the lower part. A round number, since a rounded quotient changes just past one.
static sp_int middle_of(struct sp_interval side) {
    if (side.lo <= 0) {
        return side.hi > 0 ? 0 : side.lo + (side.hi - side.lo) / 2;
    }
    uint64_t lo = (uint64_t) side.lo, last = (uint64_t) side.hi - 1;
    int low_bits = 63 - __builtin_clzll(lo), high_bits = 63 - __builtin_clzll(last);
    if (high_bits > low_bits + 1) {
        return (sp_int) 1 << (low_bits + high_bits + 1) / 2;
    }
    int bits = lo == last ? 0 : 63 - __builtin_clzll(lo ^ last);
    return last >> bits << bits;
}

static enum sp_answer take_point(const struct search * search) {
    SP_EACH_BIT(index, search->bisection->parameters) {
        struct sp_interval side = search->bisection->box->sides[index];
        search->point->values[index] = (int64_t) sp_int_max(side.lo, sp_int_min(search->point->values[index], side.hi));
    }
    return SP_ANSWER_FOUND;
}

static enum sp_answer visit(struct search * search, size_t n_open) {
    struct sp_box * box = search->bisection->box;
    if (!search->bisection->n_boxes) {
        return SP_ANSWER_STALLED;
    }
    search->bisection->n_boxes--;
    sp_box_move(box);
    uint64_t causes = 0;
    for (size_t i = 0; i < n_open;) {
        size_t at = search->open[i];
        struct sp_literal literal = search->bisection->literals->items[at];
        struct sp_box_bounds bounds = sp_box_bounds(box, literal.term);
        bool is_inside = sp_interval_contains(literal.range, bounds.range),
             is_outside = sp_interval_is_empty(sp_interval_meet(literal.range, bounds.range));
        if (literal.outside ? is_inside : is_outside) {
            search->is_needed[at] = true;
            search->open[i] = search->open[0]; // it may well refute the next box too
            search->open[0] = at;
            return SP_ANSWER_NONE;
        }
        if (is_inside || is_outside) {
            search->open[i] = search->open[--n_open];
            search->open[n_open] = at;
        } else {
            causes |= bounds.causes;
            i++;
        }
    }
    if (!causes) { // a literal that is still open has a value too large to tell
        return n_open ? SP_ANSWER_STALLED : take_point(search);
    }
    unsigned index = widest(box, causes);
    struct sp_interval side = box->sides[index];
    sp_int middle = middle_of(side);
    struct sp_interval halves[] = {{side.lo, middle}, {middle + 1, side.hi}};
    enum sp_answer answer = SP_ANSWER_NONE;
    for (size_t i = 0; i < 2 && answer == SP_ANSWER_NONE; i++) {
        box->sides[index] = halves[i];
        answer = visit(search, n_open);
    }
    box->sides[index] = side;
    return answer;
}

enum sp_answer sp_bisect(struct sp_bisection * bisection, struct sp_point * point) {
    struct sp_literal * literals = bisection->literals->items;
    size_t count = bisection->literals->count;
    struct search search = {bisection, point, sp_allocate(count, sizeof(size_t)), sp_allocate(count, sizeof(bool))};
    for (size_t i = 0; i < count; i++) {
        search.open[i] = i;
    }
    enum sp_answer answer = visit(&search, count);
    bisection->n_needed = 0;
    for (size_t i = 0; answer == SP_ANSWER_NONE && i < count; i++) {
        if (search.is_needed[i]) {
            struct sp_literal needed = literals[i];
            literals[i] = literals[bisection->n_needed];
            literals[bisection->n_needed++] = needed;
        }
    }
    free(search.open);
    free(search.is_needed);
    return answer;
}
