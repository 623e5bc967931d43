// What ggml's constructors would have asserted, for a node that was read from a file.
#include "rules/contracts/contract.h"
#include "rules/graph.h"
#include "rules/passes/layout.h"

#include <string.h>

bool sp_pass_stored(struct sp_visit * visit) {
    const struct sp_check * check = &visit->check;
    const struct sp_tensor * node = visit->node;
    for (int i = 0; visit->is_stored && i < SP_MAX_SOURCES; i++) {
        if (node->sources[i] && sp_broken_layout_rule(node->sources[i]) != SP_N_RULES) {
            return false; // it is reported at its own node
        }
    }
    const struct sp_constructor * constructor = visit->op ? &visit->op->constructor : NULL;
    if (!visit->is_stored || !visit->computes || !constructor || !constructor->function) {
        return true;
    }
    struct sp_packed_node packed;
    sp_pack_node(node, &packed);
    struct sp_call call = {
        .check = check,
        .pool_size = UINT64_MAX,
        .integers = {node->op_params[constructor->first_integer], node->op_params[constructor->first_integer + 1]}};
    memcpy((void *) call.tensors, (const void *) packed.node.sources, sizeof call.tensors);
    if (strcmp(constructor->function, "ggml_cpy") == 0) {
        call.tensors[1] = &packed.node;
    } else if (sp_tensor_has_op(node, "SET_ROWS")) {
        packed.sources[0].type = sp_f32; // later versions take f16 too
        sp_tensor_pack(&packed.sources[0], &packed.sources[0]);
        memcpy((void *) call.tensors, (const void *[]) {&packed.node, &packed.sources[0], &packed.sources[1]},
               3 * sizeof(void *));
    }
    const struct sp_tensor * made =
        sp_contract_find(constructor->function, constructor->n_arguments, &(bool) {false})->apply(&call);
    return made && SP_REQUIRE(check, sp_tensor_same_shape(made, node), OPERAND_SHAPE,
                              "the result's shape does not follow from the operands'", {"result", node},
                              {"src0", node->sources[0]});
}
