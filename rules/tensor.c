#include "rules/tensor.h"

#include <string.h>

const struct sp_type sp_f32 = {"f32", 4, 1, false};
const struct sp_type sp_f16 = {"f16", 2, 1, false};
const struct sp_type sp_i32 = {"i32", 4, 1, false};
const struct sp_type sp_i64 = {"i64", 8, 1, false};

// By size and first letter, which is much quicker to trace than a comparison of names.
bool sp_tensor_is_a(const struct sp_tensor * tensor, unsigned types) {
    struct sp_type type = tensor->type;
    if (type.quantized || (type.size != 2 && type.size != 4)) {
        return types & (type.quantized ? SP_QUANTIZED : SP_OTHER_TYPE);
    }
    if (type.name[0] == 'i') {
        return types & (type.size == 2 ? SP_I16 : SP_I32);
    }
    return types & (type.name[0] == 'b' ? SP_BF16 : type.size == 2 ? SP_F16 : SP_F32);
}

bool sp_tensor_has_one_of(const struct sp_tensor * tensor, const char * const * names) {
    while (*names && !sp_tensor_has_type(tensor, *names)) {
        names++;
    }
    return *names != NULL;
}

bool sp_tensor_has_type(const struct sp_tensor * tensor, const char * name) {
    return strcmp(tensor->type.name, name) == 0;
}

bool sp_tensor_has_op(const struct sp_tensor * tensor, const char * name) {
    return strcmp(tensor->op, name) == 0;
}

uint64_t sp_row_size(struct sp_type type, int64_t elements) {
    return type.size * (uint64_t) elements / (uint64_t) type.block;
}

int64_t sp_tensor_elements(const struct sp_tensor * tensor) {
    uint64_t count = 1;
    for (int i = 0; i < SP_DIMS; i++) {
        count *= (uint64_t) tensor->ne[i];
    }
    return (int64_t) count;
}

uint64_t sp_tensor_bytes(const struct sp_tensor * tensor) {
    uint64_t first_row = (uint64_t) tensor->ne[0];
    uint64_t bytes = tensor->type.block == 1 ? tensor->type.size + (first_row - 1) * tensor->nb[0]
                                             : first_row * tensor->nb[0] / (uint64_t) tensor->type.block;
    for (int i = 0; i < SP_DIMS; i++) {
        if (tensor->ne[i] <= 0) {
            return 0;
        }
        bytes += i ? (uint64_t) (tensor->ne[i] - 1) * tensor->nb[i] : 0;
    }
    return bytes;
}

bool sp_tensor_is_empty(const struct sp_tensor * tensor) {
    return (tensor->ne[0] == 0) | (tensor->ne[1] == 0) | (tensor->ne[2] == 0) | (tensor->ne[3] == 0);
}

bool sp_tensor_has_rank(const struct sp_tensor * tensor, int rank) {
    bool holds = true;
    for (int i = rank; i < SP_DIMS; i++) {
        holds &= tensor->ne[i] == 1;
    }
    return holds;
}

bool sp_tensor_has_contiguous_rows(const struct sp_tensor * tensor) {
    return (tensor->ne[0] == tensor->type.block) | (tensor->nb[0] == tensor->type.size);
}

bool sp_tensor_is_packed(const struct sp_tensor * tensor, int free, int end) {
    bool packed = sp_tensor_has_contiguous_rows(tensor);
    uint64_t stride = tensor->type.size * (uint64_t) (tensor->ne[0] / tensor->type.block);
    for (int i = 1; i < end; i++) {
        if (i > free) {
            packed &= (tensor->ne[i] == 1) | (tensor->nb[i] == stride);
        } else {
            stride = tensor->nb[i];
        }
        stride *= (uint64_t) tensor->ne[i];
    }
    return packed;
}

bool sp_tensor_is_contiguous(const struct sp_tensor * tensor) {
    return sp_tensor_is_packed(tensor, 0, SP_DIMS);
}

bool sp_tensor_is_contiguously_allocated(const struct sp_tensor * tensor) {
    return sp_tensor_bytes(tensor) == sp_row_size(tensor->type, sp_tensor_elements(tensor));
}

bool sp_tensor_same_shape(const struct sp_tensor * a, const struct sp_tensor * b) {
    return (a->ne[0] == b->ne[0]) & (a->ne[1] == b->ne[1]) & (a->ne[2] == b->ne[2]) & (a->ne[3] == b->ne[3]);
}

bool sp_tensor_can_repeat(const struct sp_tensor * small, const struct sp_tensor * large) {
    if (sp_tensor_is_empty(small)) {
        return sp_tensor_is_empty(large);
    }
    bool repeats = true;
    for (int i = 0; i < SP_DIMS; i++) {
        repeats &= sp_divides(small->ne[i], large->ne[i]);
    }
    return repeats;
}

bool sp_tensor_strides_align(const struct sp_tensor * tensor, int first, uint64_t unit) {
    bool aligned = true;
    for (int i = first; i < SP_DIMS; i++) {
        aligned &= (tensor->ne[i] == 1) | (tensor->nb[i] % unit == 0);
    }
    return aligned;
}

uint64_t sp_tensor_span(const struct sp_tensor * tensor) {
    uint64_t blocks = (uint64_t) ((tensor->ne[0] - 1) / tensor->type.block) + 1;
    uint64_t span = sp_multiply_add(blocks - 1, tensor->nb[0], tensor->type.size);
    for (int i = 1; i < SP_DIMS; i++) {
        span = sp_multiply_add((uint64_t) tensor->ne[i] - 1, tensor->nb[i], span);
    }
    return span;
}

bool sp_tensor_has_channels_first(const struct sp_tensor * tensor) {
    return (tensor->nb[0] > tensor->nb[2]) & (tensor->nb[1] > tensor->nb[0]) & (tensor->nb[2] == tensor->type.size);
}

void sp_tensor_pack(const struct sp_tensor * tensor, struct sp_tensor * packed) {
    *packed = *tensor;
    packed->parent = NULL;
    packed->offset = 0;
    packed->nb[0] = tensor->type.size;
    for (int i = 1; i < SP_DIMS; i++) {
        packed->nb[i] = packed->nb[i - 1] * (uint64_t) (i > 1 ? tensor->ne[i - 1] : tensor->ne[0] / tensor->type.block);
    }
}

void sp_pack_node(const struct sp_tensor * node, struct sp_packed_node * packed) {
    sp_tensor_pack(node, &packed->node);
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        if (node->sources[i]) {
            sp_tensor_pack(node->sources[i], &packed->sources[i]);
            packed->node.sources[i] = &packed->sources[i];
        }
    }
}
