#include "rules/contracts/building.h"

enum { POOL_ALIGNMENT = 16 };

static uint64_t packed_size(const struct sp_tensor * tensor) {
    return sp_row_size(tensor->type, tensor->ne[0]) * (uint64_t) tensor->ne[1] * (uint64_t) tensor->ne[2] *
           (uint64_t) tensor->ne[3];
}

static struct sp_tensor * lay_out(struct sp_call * call, struct sp_type type, const int64_t ne[SP_DIMS]) {
    struct sp_tensor * tensor = &call->made[call->n_made++];
    *tensor = (struct sp_tensor) {.name = "", .op = "NONE", .type = type, .ne = {ne[0], ne[1], ne[2], ne[3]}};
    tensor->nb[0] = type.size;
    tensor->nb[1] = type.size * (uint64_t) (ne[0] / type.block);
    tensor->nb[2] = tensor->nb[1] * (uint64_t) ne[1];
    tensor->nb[3] = tensor->nb[2] * (uint64_t) ne[2];
    return tensor;
}

static struct sp_tensor * place_in_pool(struct sp_call * call, struct sp_tensor * tensor, uint64_t data_size) {
    uint64_t padded = sp_multiply_add(1, data_size, POOL_ALIGNMENT - 1) / POOL_ALIGNMENT * POOL_ALIGNMENT;
    call->pool_used = sp_multiply_add(1, padded, call->pool_used + call->tensor_overhead);
    SP_ASSERT(call, call->pool_used <= call->pool_size, CONTEXT_MEMORY, "the context's memory pool is full",
              {"tensor", tensor});
    return tensor;
}

struct sp_tensor * sp_make_tensor(struct sp_call * call, struct sp_type type, const int64_t ne[SP_DIMS]) {
    struct sp_tensor * tensor = lay_out(call, type, ne);
    return place_in_pool(call, tensor, call->holds_data ? packed_size(tensor) : 0);
}

struct sp_tensor * sp_make_view(struct sp_call * call, const struct sp_tensor * source, const int64_t ne[SP_DIMS],
                                uint64_t offset) {
    struct sp_tensor * view = lay_out(call, source->type, ne);
    view->parent = source->parent ? source->parent : source;
    view->offset = offset + source->offset;
    view->sources[0] = source;
    uint64_t size = packed_size(view);
    SP_ASSERT(call, (size == 0) | (size + view->offset <= sp_tensor_bytes(view->parent)), VIEW_BOUNDS,
              "a view is larger than what its parent has left", {"view", view}, {"parent", view->parent});
    return place_in_pool(call, view, 0);
}

struct sp_tensor * sp_make_alias(struct sp_call * call, const struct sp_tensor * source) {
    struct sp_tensor * view = sp_make_view(call, source, source->ne, 0);
    for (int i = 0; view && i < SP_DIMS; i++) {
        view->nb[i] = source->nb[i];
    }
    return view;
}

struct sp_tensor * sp_make_like(struct sp_call * call, const struct sp_tensor * source) {
    return call->in_place ? sp_make_alias(call, source) : sp_make_tensor(call, source->type, source->ne);
}

struct sp_tensor * sp_with_source(struct sp_tensor * result, int index, const struct sp_tensor * source) {
    if (result) {
        result->sources[index] = source;
    }
    return result;
}

void sp_set_param(struct sp_call * call, int index, int64_t value) {
    call->params[index] = (int32_t) value;
    call->known_params |= 1U << index;
}

int64_t sp_convolved_size(int64_t size, int64_t kernel, int64_t stride, int64_t padding, int64_t dilation) {
    return (size + (int32_t) (2 * padding) - dilation * (kernel - 1) - 1) / stride + 1;
}
