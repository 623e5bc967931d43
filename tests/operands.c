#include "tests/operands.h"

#include <ggml-backend.h>

// Only its usage is ever read.
static ggml_backend_buffer_t buffer_of(bool is_compute) {
    static _Alignas(64) char nothing[64];
    static ggml_backend_buffer_t buffers[2];
    if (!buffers[is_compute]) {
        buffers[is_compute] = ggml_backend_cpu_buffer_from_ptr(nothing, sizeof nothing);
        ggml_backend_buffer_set_usage(buffers[is_compute], is_compute ? GGML_BACKEND_BUFFER_USAGE_COMPUTE
                                                                      : GGML_BACKEND_BUFFER_USAGE_WEIGHTS);
    }
    return buffers[is_compute];
}

// In blocks. Some dimension has a stride of 1, so a view and a permutation can always build it.
static void draw_strides(struct draw * draw, const int64_t * counts, bool is_quantized, enum freedom freedom,
                         int64_t * strides) {
    int order[GGML_MAX_DIMS] = {0, 1, 2, 3};
    int first = freedom < PERMUTED || by_chance(draw, 60) ? GGML_MAX_DIMS : is_quantized || by_chance(draw, 50);
    for (int i = first; i < GGML_MAX_DIMS; i++) {
        int other = (int) sp_random_between(&draw->state, i, GGML_MAX_DIMS - 1), axis = order[other];
        order[other] = order[i];
        order[i] = axis;
    }
    int64_t next = 1;
    for (int i = 0; i < GGML_MAX_DIMS; i++) {
        next += i && freedom >= WITH_GAPS && by_chance(draw, i == 1 ? 45 : 15)
                    ? ONE_OF(draw, 1, 2, 3, 4, 6, 8, 16, next)
                    : 0;
        strides[order[i]] = next;
        next *= counts[order[i]];
    }
    for (int i = 1; i < GGML_MAX_DIMS; i++) {
        if (counts[order[i]] == 1 ? by_chance(draw, 25) : freedom >= OVERLAPPING && by_chance(draw, 4)) {
            strides[order[i]] = ONE_OF(draw, 0, 1, 2, 3, strides[order[i]] / 2);
        }
    }
}

struct ggml_tensor * operand_draw(struct draw * draw, enum ggml_type type, const int64_t ne[GGML_MAX_DIMS],
                                  enum freedom freedom) {
    ggml_backend_buffer_t buffer = buffer_of(by_chance(draw, 50));
    if (by_chance(draw, 45)) {
        struct ggml_tensor * plain = ggml_new_tensor(draw->context, type, GGML_MAX_DIMS, ne);
        plain->buffer = buffer;
        return plain;
    }
    int64_t block = ggml_blck_size(type), counts[] = {ne[0] / block, ne[1], ne[2], ne[3]}, strides[GGML_MAX_DIMS];
    int64_t offset = by_chance(draw, 35) ? ONE_OF(draw, 1, 2, 3, 4, 8, 16) : 0, span = 1, packed = 1;
    draw_strides(draw, counts, block > 1, freedom, strides);
    for (int i = 0; i < GGML_MAX_DIMS; i++) {
        span += (counts[i] - 1) * strides[i];
        packed *= counts[i];
    }
    struct ggml_tensor * root = ggml_new_tensor_1d(
        draw->context, type, (offset + (span > packed ? span : packed) + ONE_OF(draw, 0, 5)) * block);
    struct ggml_tensor * view =
        ggml_view_4d(draw->context, root, ne[0], ne[1], ne[2], ne[3], 0, 0, 0, (size_t) offset * ggml_type_size(type));
    for (int i = 0; i < GGML_MAX_DIMS; i++) {
        view->nb[i] = (size_t) strides[i] * ggml_type_size(type);
    }
    view->buffer = root->buffer = buffer;
    return view;
}
