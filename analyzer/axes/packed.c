#include "analyzer/axes/packed.h"

static sp_term bytes_of(const struct sp_reasoning * r, const struct sp_graph_tensor * tensor, int64_t size) {
    sp_term bytes = sp_number(r, size);
    for (size_t i = 0; i < SP_DIMS; i++) {
        bytes = sp_product(r, bytes, tensor->ne[i]);
    }
    return bytes;
}

// The outputs have the shape of ssm_scan's x, and of the third operand of the others.
void sp_check_packed_view(struct sp_reasoning * r, const struct sp_graph_tensor * view) {
    const struct sp_graph_tensor *packed = view->sources[0],
                                 *like = packed->sources[sp_equal(packed->op->name, "SSM_SCAN") ? 1 : 2];
    sp_term bytes = bytes_of(r, view, view->size), span = sp_number(r, view->size);
    bool repeats = false;
    for (size_t i = 0; i < SP_DIMS; i++) {
        span = sp_sum(r, span, sp_product(r, sp_difference(r, view->ne[i], sp_number(r, 1)), view->nb[i]));
        repeats |= sp_is_number(r, view->nb[i], 0);
    }
    sp_term border = like && like->has_layout ? bytes_of(r, like, view->size) : 0, end = sp_sum(r, view->offset, span);
    if (!border || !bytes || !end || bytes == bytes_of(r, packed, view->size) ||
        !sp_is_at_most(r, sp_number(r, 1), bytes)) {
        return;
    }
    if (view->offset != border && !sp_is_at_most(r, end, border) && !sp_is_at_most(r, border, view->offset)) {
        sp_note_confusion(r, SP_RULE_VIEW_AXES, 1, "a view runs from the outputs of a recurrent block into its states");
    } else if (!repeats && !sp_is_at_most(r, bytes, span)) {
        sp_note_confusion(r, SP_RULE_VIEW_AXES, 1, "a view of a recurrent block's result overlaps itself");
    }
}
