#include "runtime/exec/plan/ruling.h"

#include "runtime/exec/plan/plan.h"

static void keep_first(const struct sp_violation * violation, const struct sp_visit * visit, void * rulings) {
    struct sp_ruling * ruling = (struct sp_ruling *) rulings + visit->index;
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

struct sp_ruling * sp_rulings_make(const struct sp_captured_graph * captured, const struct sp_target_options * options,
                                   const struct sp_target * project) {
    struct sp_ruling * rulings = sp_allocate(captured->nodes.count, sizeof *rulings);
    struct sp_stored_graph graph = sp_stored_graph(captured, options, project);
    for (struct sp_walk walk = {&graph.graph, keep_first, .context = rulings}; sp_walk_next(&walk);) {
        const struct sp_tensor * node = walk.visit.node;
        bool computes = sp_op_computes(node->op);
        bool is_valid = (walk.visit.held | SP_HELD(backends)) == SP_ALL_HELD && (!computes || lies_in_its_root(node));
        for (int i = 0; is_valid && computes && i < SP_MAX_SOURCES; i++) {
            is_valid = !node->sources[i] || lies_in_its_root(node->sources[i]);
        }
        rulings[walk.visit.index].is_valid = is_valid;
    }
    return rulings;
}
