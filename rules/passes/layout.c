// A tensor's own extents, strides and place in its parent.
#include "rules/passes/layout.h"

#include "rules/graph.h"

static uint64_t exact_packed_size(const struct sp_tensor * tensor) {
    uint64_t size = tensor->type.size;
    for (int i = 0; i < SP_DIMS; i++) {
        size = sp_multiply_add(size, (uint64_t) (i ? tensor->ne[i] : tensor->ne[0] / tensor->type.block), 0);
    }
    return size;
}

static bool has_no_negative_extent(const struct sp_tensor * tensor) {
    return (tensor->ne[0] >= 0) & (tensor->ne[1] >= 0) & (tensor->ne[2] >= 0) & (tensor->ne[3] >= 0);
}

static bool has_size(const struct sp_tensor * tensor) {
    return has_no_negative_extent(tensor) && (sp_tensor_is_empty(tensor) || exact_packed_size(tensor) <= INT64_MAX);
}

// ggml_permute passes extents and strides through 32 bits. The stride of an extent of 1 addresses nothing, so a wrap
// there does no harm.
static bool keeps_layout(const struct sp_tensor * result, const struct sp_tensor * source) {
    bool kept = true;
    for (int i = 0; i < SP_DIMS; i++) {
        bool found = false;
        for (int j = 0; j < SP_DIMS; j++) {
            found |= (result->ne[j] == source->ne[i]) & ((source->ne[i] == 1) | (result->nb[j] == source->nb[i]));
        }
        kept &= found;
    }
    return kept;
}

static bool check_view(const struct sp_check * check, const struct sp_tensor * view) {
    if (view->type.quantized &&
        !SP_REQUIRE(check, (view->offset % view->type.size == 0) & sp_tensor_strides_align(view, 1, view->type.size),
                    WHOLE_BLOCKS, "a view's offset or stride falls inside a quantization block", {"view", view},
                    {"parent", view->parent})) {
        return false;
    }
    return SP_REQUIRE(check, sp_multiply_add(1, view->offset, sp_tensor_span(view)) <= sp_tensor_bytes(view->parent),
                      VIEW_BOUNDS, "a view's strides reach past the end of its parent", {"view", view},
                      {"parent", view->parent});
}

static bool check_layout(const struct sp_check * check, const struct sp_tensor * tensor) {
    bool permuted = sp_tensor_has_op(tensor, "PERMUTE");
    if (permuted && tensor->sources[0] &&
        !SP_REQUIRE(check, keeps_layout(tensor, tensor->sources[0]), SIZE_WRAP,
                    "permute cut an extent or a stride to 32 bits", {"result", tensor},
                    {"source", tensor->sources[0]})) {
        return false;
    }
    if (permuted || sp_tensor_has_op(tensor, "TRANSPOSE")) {
        return true; // the same bytes as its source, which is checked as well
    }
    if (!SP_REQUIRE(check, has_no_negative_extent(tensor), SIZE_WRAP, "an extent is negative", {"tensor", tensor})) {
        return false;
    }
    if (sp_tensor_is_empty(tensor)) {
        return true;
    }
    return SP_REQUIRE(check, tensor->ne[0] % tensor->type.block == 0, WHOLE_BLOCKS,
                      "a row is not a whole number of quantization blocks", {"tensor", tensor}) &&
           SP_REQUIRE(check, exact_packed_size(tensor) <= INT64_MAX, SIZE_WRAP,
                      "the size in bytes does not fit in 63 bits", {"tensor", tensor}) &&
           (!tensor->parent || check_view(check, tensor));
}

static void keep_rule(const struct sp_violation * violation, void * rule) {
    *(enum sp_rule *) rule = violation->rule;
}

enum sp_rule sp_broken_layout_rule(const struct sp_tensor * tensor) {
    enum sp_rule rule = SP_N_RULES;
    check_layout(&(struct sp_check) {NULL, keep_rule, &rule}, tensor);
    return rule;
}

static uint64_t end_in_parent(const struct sp_tensor * view) {
    return sp_multiply_add(1, view->offset, sp_tensor_span(view));
}

// Whether the node breaks a rule of layout only as far as a source does. One cause is one finding.
static bool inherits(const struct sp_tensor * node, enum sp_rule rule) {
    bool found = false;
    for (int i = 0; !found && i < SP_MAX_SOURCES; i++) {
        const struct sp_tensor * source = node->sources[i];
        if (source && !has_size(source)) {
            found = true;
        } else if (source && rule == SP_RULE_VIEW_BOUNDS) {
            found = source->parent && source->parent->origin == node->parent->origin &&
                    end_in_parent(node) <= end_in_parent(source);
        } else if (source) {
            found = sp_broken_layout_rule(source) == rule;
        }
    }
    return found;
}

// A leaf is no node, so it is checked with those that read it.
bool sp_pass_layout(struct sp_visit * visit) {
    const struct sp_tensor * node = visit->node;
    bool holds = true;
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        visit->culprit = node->sources[i];
        holds &=
            !visit->culprit || !sp_tensor_has_op(visit->culprit, "NONE") || check_layout(&visit->check, visit->culprit);
    }
    visit->culprit = node;
    enum sp_rule broken = sp_broken_layout_rule(node);
    if (broken != SP_N_RULES && !inherits(node, broken)) {
        check_layout(&visit->check, node);
    }
    return holds && broken == SP_N_RULES;
}

// No rule can reason about a negative extent or a size that overflows. The layout pass has reported where that began.
bool sp_pass_sizes(struct sp_visit * visit) {
    const struct sp_tensor * node = visit->node;
    bool is_view = visit->op && visit->op->is_view, have_sizes = visit->held & SP_HELD(layout) || has_size(node);
    for (int i = 0; have_sizes && !is_view && i < SP_MAX_SOURCES; i++) {
        have_sizes = !node->sources[i] || has_size(node->sources[i]);
    }
    if (have_sizes && !is_view && !sp_tensor_is_empty(node)) {
        visit->computes = true;
    }
    return have_sizes;
}
