#include "runtime/exec/plan/ruling.h"

#include "rules/node.h"
#include "runtime/exec/plan/plan.h"

static void keep_first(const struct sp_violation * violation, void * context) {
    struct sp_ruling * ruling = context;
    if (sp_violation_effect(violation) == SP_EFFECT_FALLS_BACK) {
        ruling->falls_back = true;
    } else if (!ruling->is_broken) {
        ruling->is_broken = true;
        ruling->violation = *violation;
        for (int i = 0; i < SP_MAX_ROLES; i++) { // a packed copy is shown as its original
            const struct sp_tensor * shown = violation->roles[i].tensor;
            ruling->violation.roles[i].tensor = shown ? shown->origin : NULL;
        }
    }
}

// The rules let a permuted view pass on the strength of its source, which may itself be at fault.
static bool lies_in_its_root(const struct sp_tensor * tensor) {
    const struct sp_tensor * root = sp_root_of(tensor);
    uint64_t elements = 1;
    for (int i = 0; i < SP_DIMS; i++) {
        if (tensor->ne[i] < 0 || root->ne[i] < 0) {
            return false;
        }
        elements = sp_multiply_add(elements, (uint64_t) tensor->ne[i], 0);
    }
    return !root->parent && tensor->ne[0] % tensor->type.block == 0 && elements <= INT64_MAX &&
           (!elements ||
            sp_multiply_add(1, tensor->parent ? tensor->offset : 0, sp_tensor_span(tensor)) <= sp_root_bytes(root));
}

struct sp_ruling sp_rule_on_valid(const struct sp_tensor * node, const struct sp_target * target) {
    struct sp_ruling ruling = {.is_valid = true};
    sp_check_kernels(&(struct sp_check) {target, keep_first, &ruling}, node);
    return ruling;
}

struct sp_ruling sp_rule_on(const struct sp_tensor * node, const struct sp_target * target) {
    struct sp_ruling ruling = {0};
    const struct sp_target general = {.project_rules = target->project_rules};
    const struct sp_check check = {&general, keep_first, &ruling};
    if (!sp_check_node(&check, node) || !sp_check_shapes(&check, node)) {
        return ruling;
    }
    ruling = sp_rule_on_valid(node, target);
    ruling.is_valid = !sp_op_computes(node->op) || lies_in_its_root(node);
    for (int i = 0; i < SP_MAX_SOURCES && sp_op_computes(node->op); i++) {
        ruling.is_valid &= !node->sources[i] || lies_in_its_root(node->sources[i]);
    }
    return ruling;
}
