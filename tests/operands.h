// Seeded choices, and tensors with seeded strides.
#pragma once

#include "base/list.h"
#include "base/random.h"

#include <ggml.h>

struct draw {
    uint64_t state;
    struct ggml_context * context;
    bool is_large; // one extent is to be near CUDA's grid limit
};

#define ONE_OF(draw, ...)                                                                                              \
    ((const int64_t[]) {__VA_ARGS__})[sp_random(&(draw)->state) % SP_COUNT(((const int64_t[]) {__VA_ARGS__}))]
#define TYPE_OF(draw, ...) ((enum ggml_type) ONE_OF(draw, __VA_ARGS__))

static inline bool by_chance(struct draw * draw, unsigned percent) {
    return sp_random(&draw->state) % 100 < percent;
}

// Each allows those before it.
enum freedom { SHIFTED, WITH_GAPS, PERMUTED, OVERLAPPING };

struct ggml_tensor * operand_draw(struct draw * draw, enum ggml_type type, const int64_t ne[GGML_MAX_DIMS],
                                  enum freedom freedom);
