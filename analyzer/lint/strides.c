// lint-stride-axis and lint-stride-tensor: where a view's strides come from.
#include "analyzer/lint/review.h"

const char * sp_view_argument_name(const struct sp_view_call * view, size_t index) {
    return index + 1 < view->n_bytes ? sp_format("the stride nb%zu", index + 1) : "the offset";
}

// An axis of the parent that the view does not span may have size 1, and its stride is then that of the next.
static bool spans_axis(const struct sp_view_call * view, int axis) {
    bool spans = false;
    for (size_t i = 0; i < view->n_bytes; i++) {
        int own = -1;
        const struct sp_expression * owner = sp_expression_owner(view->extents[i], "ne", &own);
        spans |= owner && own == axis && sp_expressions_equal(owner, view->parent);
    }
    return spans;
}

static void review_stride(const struct sp_review * review, size_t index) {
    const struct sp_view_call * view = &review->view;
    int stride_axis = -1, extent_axis = -1;
    const struct sp_expression *extent = sp_expression_value(view->extents[index + 1]),
                               *first = sp_expression_value(view->extents[0]);
    const struct sp_expression *owner = sp_expression_owner(view->bytes[index], "nb", &stride_axis),
                               *shaper = sp_expression_owner(extent, "ne", &extent_axis);
    if (!owner || stride_axis < 0 || (extent->is_constant && extent->number == 1)) {
        return;
    }
    const char * name = sp_view_argument_name(view, index);
    bool has_parents_extent = shaper && extent_axis >= 0 && sp_expressions_equal(shaper, view->parent);
    if (!sp_expressions_equal(owner, view->parent)) {
        review->report(review, SP_LINT_STRIDE_TENSOR, view->bytes[index],
                       sp_format("%s of a view of '%s' is taken from '%s'", name, view->parent->name, owner->name));
    } else if (has_parents_extent &&
               (stride_axis > extent_axis || (stride_axis < extent_axis && spans_axis(view, stride_axis)))) {
        review->report(review, SP_LINT_STRIDE_AXIS, view->bytes[index],
                       sp_format("%s is the parent's nb[%d], and its extent is the parent's ne[%d]", name, stride_axis,
                                 extent_axis));
    } else if (stride_axis == 0 && !(first->is_constant && first->number == 1)) {
        review->report(review, SP_LINT_STRIDE_AXIS, view->bytes[index],
                       sp_format("%s is the parent's nb[0], the size of one element, so the rows overlap", name));
    }
}

void sp_review_strides(const struct sp_review * review) {
    for (size_t i = 0; review->view.extents && i + 1 < review->view.n_bytes; i++) {
        review_stride(review, i);
    }
}
