// What every backend needs of a node's operands.
#include "rules/graph.h"

// The constructor asserts this too, but a program may change a tensor afterwards.
static bool check_product(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor *a = node->sources[0], *b = node->sources[1];
    bool is_plain = sp_tensor_has_op(node, "MUL_MAT");
    return !(is_plain || sp_tensor_has_op(node, "MUL_MAT_ID")) ||
           (SP_REQUIRE(check, a->ne[0] == b->ne[0], MUL_MAT_INNER, "mul_mat operands disagree in dimension 0", {"a", a},
                       {"b", b}) &&
            (!is_plain ||
             SP_REQUIRE(check, sp_divides(a->ne[2], b->ne[2]) & sp_divides(a->ne[3], b->ne[3]), MUL_MAT_BROADCAST,
                        "b's dimensions 2 and 3 are not multiples of a's", {"a", a}, {"b", b})));
}

// With one block to a row, such a view even passes for contiguous.
static bool check_copy(const struct sp_check * check, const struct sp_tensor * node) {
    const struct sp_tensor * from = node->sources[0];
    return !(sp_tensor_has_op(node, "CPY") || sp_tensor_has_op(node, "CONT") || sp_tensor_has_op(node, "DUP")) ||
           !from->type.quantized ||
           SP_REQUIRE_SILENTLY(check, from->nb[0] == from->type.size, OPERAND_LAYOUT,
                               "a copy cannot turn the blocks of a quantized tensor on their side", {"source", from});
}

bool sp_pass_operands(struct sp_visit * visit) {
    const struct sp_tensor * node = visit->node;
    for (int i = 0; visit->computes && visit->op && i < visit->op->n_sources; i++) {
        if (!node->sources[i] && !visit->is_stored) {
            visit->undecided = "this ggml gives an operation fewer operands than the rules know it to have";
            return false;
        }
        if (!SP_REQUIRE(&visit->check, node->sources[i] != NULL, ARGUMENT, "an operand is missing", {"result", node})) {
            return false;
        }
    }
    return !visit->computes || (check_product(&visit->check, node) && check_copy(&visit->check, node));
}
