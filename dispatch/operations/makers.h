// A way to make a node of each operation, through ggml's own constructors.
#pragma once

#include "dispatch/operations/operands.h"

struct maker {
    const char * op;  // as ggml_op_name gives it
    tensor (*make)(); // nullptr if this ggml has no such constructor
};

// Each ends with an empty row.
extern const maker row_makers[], product_makers[], image_makers[];

// The node, or the last of those that commonly follow it and that a backend may fuse with it.
tensor follow(tensor node);

constexpr ggml_type f32 = GGML_TYPE_F32, f16 = GGML_TYPE_F16, bf16 = GGML_TYPE_BF16, i32 = GGML_TYPE_I32,
                    i64 = GGML_TYPE_I64, q4_0 = GGML_TYPE_Q4_0, q8_0 = GGML_TYPE_Q8_0, q6_k = GGML_TYPE_Q6_K;

inline tensor any_operand(ggml_type type, int rank = GGML_MAX_DIMS) {
    return operand(type, any_shape(type, rank));
}
inline ggml_type any_float() {
    return any_type("type", {f32, f16});
}
inline tensor floats() {
    return any_operand(any_float());
}
inline shape shape_of(const ggml_tensor * t) {
    return {t->ne[0], t->ne[1], t->ne[2], t->ne[3]};
}
// A shape that repeats into `whole`.
inline shape any_part(shape whole) {
    const int chosen = any_of("repeats", {"nothing", "a_row", "a_column", "a_matrix"});
    return chosen == 1   ? shape{whole[0], 1, 1, 1}
           : chosen == 2 ? shape{1, whole[1], whole[2], whole[3]}
           : chosen == 3 ? shape{whole[0], whole[1], 1, 1}
                         : whole;
}
inline tensor like(const ggml_tensor * t) {
    return operand(t->type, shape_of(t));
}
