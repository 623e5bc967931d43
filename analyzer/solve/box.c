#include "analyzer/solve/box.h"

#include "term/bounds.h"

struct sp_box_memo {
    struct sp_box_bounds bounds;
    uint64_t epoch;
};

void sp_box_init(struct sp_box * box, const struct sp_terms * terms) {
    *box = (struct sp_box) {.terms = terms, .memos = sp_reserve(SP_MAX_TERMS, sizeof *box->memos)};
}

void sp_box_move(struct sp_box * box) {
    box->epoch++;
}

static struct sp_box_bounds compute(struct sp_box * box, const struct sp_node * node) {
    if (node->kind == SP_TERM_PARAMETER) {
        return (struct sp_box_bounds) {box->sides[node->constant], node->parameters};
    }
    struct sp_box_bounds total = {sp_interval_at(node->constant), 0};
    for (size_t i = 0; i < node->n_addends; i++) {
        struct sp_box_bounds part = sp_box_bounds(box, node->addends[i].monomial);
        total.range = sp_interval_add(total.range, sp_interval_scale(part.range, node->addends[i].coefficient, 0));
        total.causes |= part.causes;
    }
    if (node->kind == SP_TERM_SUM) {
        return total;
    }
    struct sp_interval x[3] = {0};
    uint64_t causes[3] = {0};
    for (size_t i = 0; i < 3 && node->operands[i]; i++) {
        struct sp_box_bounds part = sp_box_bounds(box, node->operands[i]);
        x[i] = part.range;
        causes[i] = part.causes;
    }
    if ((node->kind == SP_TERM_MIN || node->kind == SP_TERM_MAX) && (x[0].hi <= x[1].lo || x[1].hi <= x[0].lo)) {
        causes[(x[0].hi <= x[1].lo) == (node->kind == SP_TERM_MIN)] = 0;
    }
    return (struct sp_box_bounds) {sp_atom_bounds(node, x), causes[0] | causes[1] | causes[2]};
}

struct sp_box_bounds sp_box_bounds(struct sp_box * box, sp_term term) {
    struct sp_box_memo * memo = &box->memos[term];
    if (memo->epoch != box->epoch) {
        struct sp_box_bounds bounds = compute(box, &box->terms->nodes[term]);
        bounds.causes = bounds.range.lo == bounds.range.hi ? 0 : bounds.causes;
        *memo = (struct sp_box_memo) {bounds, box->epoch};
    }
    return memo->bounds;
}
