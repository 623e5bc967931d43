#include "runtime/ggml/adapter.h"

_Static_assert(GGML_MAX_DIMS == SP_DIMS, "the rules are for tensors of four dimensions");

struct sp_type sp_read_type(enum ggml_type type) {
    return (struct sp_type) {ggml_type_name(type), ggml_type_size(type), ggml_blck_size(type), ggml_is_quantized(type)};
}

static struct sp_tensor * read_tensor(const struct ggml_tensor * from, struct sp_tensor * to) {
    *to = (struct sp_tensor) {.name = from->name,
                              .op = ggml_op_name(from->op),
                              .type = sp_read_type(from->type),
                              .ne = {from->ne[0], from->ne[1], from->ne[2], from->ne[3]},
                              .nb = {from->nb[0], from->nb[1], from->nb[2], from->nb[3]},
                              .op_params = from->op_params,
                              .is_parameter = from->flags & GGML_TENSOR_FLAG_PARAM,
                              // With no real buffers, what is computed lies in a COMPUTE buffer.
                              .in_compute_buffer = (from->view_src ? from->view_src : from)->op != GGML_OP_NONE,
                              .offset = from->view_offs,
                              .origin = from};
    return to;
}

struct sp_tensor * sp_read_operand(const struct ggml_tensor * tensor, struct sp_operand * storage) {
    read_tensor(tensor, &storage->tensor);
    storage->tensor.parent = tensor->view_src ? read_tensor(tensor->view_src, &storage->parent) : NULL;
    return &storage->tensor;
}

struct sp_tensor * sp_read_node(const struct ggml_tensor * tensor, struct sp_neighbourhood * storage) {
    struct sp_tensor * node = sp_read_operand(tensor, &storage->node);
    for (int i = 0; i < GGML_MAX_SRC && i < SP_MAX_SOURCES; i++) {
        node->sources[i] = tensor->src[i] ? sp_read_operand(tensor->src[i], &storage->sources[i]) : NULL;
    }
    return node;
}
