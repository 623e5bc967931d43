// Applies the contract of a finished node's constructor to its operands.
#include "rules/contracts/contract.h"
#include "rules/node.h"

#include <string.h>

static void pack(const struct sp_tensor * tensor, struct sp_tensor * packed) {
    *packed = *tensor;
    packed->parent = NULL;
    packed->offset = 0;
    packed->nb[0] = tensor->type.size;
    for (int i = 1; i < SP_DIMS; i++) {
        packed->nb[i] = packed->nb[i - 1] * (uint64_t) (i > 1 ? tensor->ne[i - 1] : tensor->ne[0] / tensor->type.block);
    }
}

void sp_pack_node(const struct sp_tensor * node, struct sp_packed_node * packed) {
    pack(node, &packed->node);
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        if (node->sources[i]) {
            pack(node->sources[i], &packed->sources[i]);
            packed->node.sources[i] = &packed->sources[i];
        }
    }
}

// The constructor of each common operation, and where its integers are among the node's parameters.
static const struct constructor {
    const char *ops, *function;
    size_t n_arguments;
    int first_integer;
} constructors[] = {
    {" MUL_MAT ", "ggml_mul_mat", 3, 0},
    {" ADD SUB MUL DIV ", "ggml_add", 3, 0},
    {" RMS_NORM NORM L2_NORM UNARY SCALE CLAMP SQR SQRT LOG SIN COS ", "ggml_dup", 2, 0},
    {" CPY CONT DUP ", "ggml_cpy", 3, 0},
    {" ROPE ", "ggml_rope_ext", 13, 1},
    {" SET_ROWS ", "ggml_set_rows", 4, 0},
    {" GET_ROWS ", "ggml_get_rows", 3, 0},
    {" SOFT_MAX ", "ggml_soft_max_ext", 5, 0},
    {" GLU ", "ggml_glu_split", 4, 0},
    {" CONCAT ", "ggml_concat", 4, 0},
    {" MUL_MAT_ID ", "ggml_mul_mat_id", 4, 0},
    {" FLASH_ATTN_EXT ", "ggml_flash_attn_ext", 8, 0},
};

static const struct constructor * constructor_of(const char * op) {
    for (size_t i = 0; *op && i < sizeof constructors / sizeof *constructors; i++) {
        for (const char * at = constructors[i].ops; (at = strstr(at + 1, op));) {
            if (at[-1] == ' ' && at[strlen(op)] == ' ') {
                return &constructors[i];
            }
        }
    }
    return NULL;
}

bool sp_check_shapes(const struct sp_check * check, const struct sp_tensor * node) {
    const struct constructor * constructor = constructor_of(node->op);
    if (!constructor || sp_tensor_is_empty(node)) {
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
        pack(&packed.sources[0], &packed.sources[0]);
        memcpy((void *) call.tensors, (const void *[]) {&packed.node, &packed.sources[0], &packed.sources[1]},
               3 * sizeof(void *));
    }
    const struct sp_tensor * made =
        sp_contract_find(constructor->function, constructor->n_arguments, &(bool) {false})->apply(&call);
    return made && SP_REQUIRE(check, sp_tensor_same_shape(made, node), OPERAND_SHAPE,
                              "the result's shape does not follow from the operands'", {"result", node},
                              {"src0", node->sources[0]});
}
