// What the kernels of one operation need, beyond what its constructor asserts.
#pragma once

#include "rules/rule.h"

// Each implies those before it, except as noted.
enum sp_layout {
    SP_ANY_LAYOUT,
    SP_ROWS,     // ggml_is_contiguous_rows
    SP_DENSE,    // the same, even where a row is one block long; the later ones imply only SP_ROWS
    SP_PACKED_2, // ggml_is_contiguous_2
    SP_PACKED_1,
    SP_PACKED,
    SP_GAPLESS, // ggml_is_contiguously_allocated; implies nothing
};

enum { SP_LIKE_FIRST = 1 << 7, SP_MAX_NEEDS = 7 };

// Of one source.
struct sp_need {
    uint8_t types; // a set from tensor.h, and SP_LIKE_FIRST for the first source's type; 0 for any
    enum sp_layout layout;
};

typedef bool sp_kernel_check(const struct sp_check * check, const struct sp_tensor * node);

struct sp_kernel {
    const char * op;
    int n_sources; // that must be there
    struct sp_need cpu[SP_MAX_NEEDS];
    struct sp_need cuda_takes[SP_MAX_NEEDS]; // else the scheduler gives the node to the CPU
    struct sp_need cuda[SP_MAX_NEEDS];       // what CUDA takes and then needs
    sp_kernel_check *cpu_more, *cuda_takes_more, *cuda_more;
};

// NULL for an operation that the book does not know.
const struct sp_kernel * sp_kernel_find(const char * op);
// Ends with an empty row.
extern const struct sp_kernel sp_kernels[];

// Whether a node's writes hit no byte twice, and no byte that it has yet to read.
sp_kernel_check sp_check_writes;

// The CPU's further conditions.
sp_kernel_check sp_cpu_arithmetic, sp_cpu_copy, sp_cpu_concat, sp_cpu_mul_mat, sp_cpu_out_prod, sp_cpu_window,
    sp_cpu_unary, sp_cpu_epsilon, sp_cpu_rope, sp_cpu_ssm_conv, sp_cpu_ssm_scan, sp_cpu_same_shapes, sp_cpu_depthwise,
    sp_cpu_im2col, sp_cpu_set_rows, sp_cpu_flash_attention, sp_cpu_linear_attention, sp_cpu_columns,
    sp_cpu_columns_back, sp_cpu_norm, sp_cpu_divisor, sp_cpu_diagonal_mask, sp_cpu_soft_max_back, sp_cpu_delta_net;

static inline float sp_float_param(const struct sp_tensor * node, int index) {
    return (union {
               int32_t bits;
               float value;
           }) {node->op_params[index]}
        .value;
}
