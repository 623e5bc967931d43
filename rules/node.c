#include "rules/node.h"

static void keep_rule(const struct sp_violation * violation, void * rule) {
    *(enum sp_rule *) rule = violation->rule;
}

// SP_N_RULES if the layout is valid.
static enum sp_rule broken_layout_rule(const struct sp_target * target, const struct sp_tensor * tensor) {
    enum sp_rule rule = SP_N_RULES;
    sp_check_layout(&(struct sp_check) {target, keep_rule, &rule}, tensor);
    return rule;
}

static uint64_t end_in_parent(const struct sp_tensor * view) {
    return sp_multiply_add(1, view->offset, sp_tensor_span(view));
}

// Whether the node breaks a rule of layout only as far as a source does. One cause is one finding.
static bool inherits(const struct sp_target * target, const struct sp_tensor * node, enum sp_rule rule) {
    bool found = false;
    for (int i = 0; !found && i < SP_MAX_SOURCES; i++) {
        const struct sp_tensor * source = node->sources[i];
        if (source && !sp_tensor_has_size(source)) {
            found = true;
        } else if (source && rule == SP_RULE_VIEW_BOUNDS) {
            found = source->parent && source->parent->origin == node->parent->origin &&
                    end_in_parent(node) <= end_in_parent(source);
        } else if (source) {
            found = broken_layout_rule(target, source) == rule;
        }
    }
    return found;
}

// A finding may have been accepted, so an invalid layout does not excuse the kernels that read it.
bool sp_check_operation(const struct sp_check * check, const struct sp_tensor * node) {
    enum sp_rule broken = broken_layout_rule(check->target, node);
    if (broken != SP_N_RULES && !inherits(check->target, node, broken)) {
        sp_check_layout(check, node);
    }
    bool has_sizes = broken == SP_N_RULES || sp_tensor_has_size(node);
    for (int i = 0; has_sizes && sp_op_computes(node->op) && i < SP_MAX_SOURCES; i++) {
        has_sizes = !node->sources[i] || sp_tensor_has_size(node->sources[i]);
    }
    return has_sizes && sp_check_kernels(check, node) && broken == SP_N_RULES;
}

bool sp_check_node(const struct sp_check * check, const struct sp_tensor * node) {
    bool holds = true;
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        const struct sp_tensor * source = node->sources[i];
        if (source) {
            holds &= sp_tensor_has_op(source, "NONE") ? sp_check_layout(check, source)
                                                      : broken_layout_rule(check->target, source) == SP_N_RULES;
        }
    }
    return sp_check_operation(check, node) && holds;
}
