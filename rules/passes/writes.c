// Overlapping writes. Only a certain overlap is flagged: strides may interleave and still be valid.
#include "rules/graph.h"

static bool steps_collide(const struct sp_tensor * view, int inner, int outer) {
    uint64_t count = (uint64_t) (inner ? view->ne[inner] : view->ne[0] / view->type.block), stride = view->nb[inner];
    if (!((count > 1) & (view->ne[outer] > 1) & (stride <= view->nb[outer]) &
          (view->nb[outer] < sp_multiply_add(count, stride, 0)))) {
        return false;
    }
    return view->nb[outer] % stride < view->type.size;
}

static bool overlaps_itself(const struct sp_tensor * view) {
    bool overlaps = (view->ne[0] > view->type.block) & (view->nb[0] < view->type.size);
    for (int outer = 1; outer < SP_DIMS; outer++) {
        overlaps |= (view->ne[outer] > 1) & (view->nb[outer] < view->type.size);
        for (int inner = 0; inner < SP_DIMS; inner++) {
            overlaps |= inner != outer && steps_collide(view, inner, outer);
        }
    }
    return overlaps;
}

// Copying bytes onto themselves is harmless.
static bool shifts_onto_itself(const struct sp_tensor * from, const struct sp_tensor * to) {
    if ((from->parent ? from->parent : from)->origin != to->parent->origin) {
        return false;
    }
    return sp_tensor_is_contiguous(from) & sp_tensor_is_contiguous(to) & (from->offset != to->offset) &
           (from->offset < to->offset + sp_tensor_bytes(to)) & (to->offset < from->offset + sp_tensor_bytes(from));
}

bool sp_pass_writes(struct sp_visit * visit) {
    const struct sp_check * check = &visit->check;
    const struct sp_tensor * node = visit->node;
    // set_rows writes only the rows that its ids choose.
    if (!visit->computes || !node->parent || sp_tensor_has_op(node, "SET_ROWS")) {
        return true;
    }
    return SP_REQUIRE(check, !overlaps_itself(node), OVERLAPPING_WRITE,
                      "two elements of the destination share their bytes", {"destination", node},
                      {"parent", node->parent}) &&
           (!sp_tensor_has_op(node, "CPY") || SP_REQUIRE(check, !shifts_onto_itself(node->sources[0], node),
                                                         OVERLAPPING_WRITE, "a copy overwrites part of its own source",
                                                         {"source", node->sources[0]}, {"destination", node}));
}
