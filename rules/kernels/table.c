// One row for each operation. A need that changed over time is in a function, which asks rules/history.c.
#include "rules/kernels/cuda.h"

enum {
    F32 = SP_F32,
    F16 = SP_F16,
    BF16 = SP_BF16,
    I16 = SP_I16,
    I32 = SP_I32,
    QUANTIZED = SP_QUANTIZED,
    SAME = SP_LIKE_FIRST
};
enum { HALF_OR_FULL = F16 | F32, FLOATS = SP_FLOATS };
enum {
    ANY = SP_ANY_LAYOUT,
    ROWS = SP_ROWS,
    DENSE = SP_DENSE,
    PACKED_2 = SP_PACKED_2,
    PACKED_1 = SP_PACKED_1,
    PACKED = SP_PACKED,
    GAPLESS = SP_GAPLESS
};

#define CPU_ONLY .cuda_takes_more = sp_cuda_takes_nothing
#define ARITHMETIC(op)                                                                                                 \
    {op,                                                                                                               \
     2,                                                                                                                \
     .cpu = {{0, DENSE}},                                                                                              \
     .cpu_more = sp_cpu_arithmetic,                                                                                    \
     .cuda_takes = {{HALF_OR_FULL, ANY}, {HALF_OR_FULL, ANY}},                                                         \
     .cuda_more = sp_cuda_arithmetic}
#define FUNCTION(op)                                                                                                   \
    {                                                                                                                  \
        op, 1, .cpu = {{FLOATS, DENSE}}, .cuda = { {HALF_OR_FULL, PACKED} }                                            \
    }
#define COPY(op, n) {op, n, .cpu_more = sp_cpu_copy, .cuda_takes_more = sp_cuda_takes_copy, .cuda_more = sp_cuda_copy}
#define NORM(op, layout)                                                                                               \
    {op,                                                                                                               \
     1,                                                                                                                \
     .cpu = {{F32, layout}},                                                                                           \
     .cpu_more = sp_cpu_norm,                                                                                          \
     .cuda_takes = {{0, ROWS}},                                                                                        \
     .cuda = {{F32, DENSE}},                                                                                           \
     .cuda_more = sp_cuda_norm}
#define ROPE(op)                                                                                                       \
    {op,                                                                                                               \
     2,                                                                                                                \
     .cpu = {{HALF_OR_FULL, DENSE}},                                                                                   \
     .cpu_more = sp_cpu_rope,                                                                                          \
     .cuda_takes = {{0, PACKED_2}},                                                                                    \
     .cuda = {{HALF_OR_FULL, ANY}},                                                                                    \
     .cuda_more = sp_cuda_rope}
#define LINEAR_ATTENTION(op, n)                                                                                        \
    {op, n, .cpu = {{F32, ANY}}, .cpu_more = sp_cpu_linear_attention, .cuda_more = sp_cuda_linear_attention}

// clang-format off
const struct sp_kernel sp_kernels[] = {
    ARITHMETIC("ADD"), ARITHMETIC("SUB"), ARITHMETIC("MUL"), ARITHMETIC("DIV"),
    FUNCTION("SQR"), FUNCTION("SQRT"), FUNCTION("LOG"), FUNCTION("SIN"), FUNCTION("COS"),
    {"UNARY", 1, .cpu = {{FLOATS, ROWS}}, .cpu_more = sp_cpu_unary, .cuda_takes = {{0, PACKED}},
        .cuda = {{HALF_OR_FULL, ANY}}},
    {"GLU", 1, .cpu = {{HALF_OR_FULL, PACKED_1}, {SAME, PACKED_1}},
        .cuda = {{HALF_OR_FULL, DENSE}, {SAME, DENSE}}},
    {"LEAKY_RELU", 1, .cpu = {{HALF_OR_FULL, ANY}}, .cuda = {{HALF_OR_FULL, PACKED}}},
    {"SCALE", 1, .cpu = {{F32, PACKED}}, .cuda = {{F32, ANY}}, .cuda_more = sp_cuda_flat},
    {"CLAMP", 1, .cpu = {{HALF_OR_FULL, DENSE}}, .cuda = {{HALF_OR_FULL, ANY}}, .cuda_more = sp_cuda_flat},
    {"ADD1", 2, .cpu = {{FLOATS | QUANTIZED, DENSE}}},
    {"ADD_ID", 3, .cpu = {{F32, DENSE}, {F32, DENSE}}, .cuda = {{F32, DENSE}, {F32, DENSE}, {0, DENSE}}},
    NORM("NORM", ANY), NORM("RMS_NORM", DENSE), NORM("L2_NORM", ANY),
    {"GROUP_NORM", 1, .cpu = {{F32, DENSE}}, .cpu_more = sp_cpu_divisor,
        .cuda_takes = {{0, PACKED}}, .cuda = {{F32, ANY}}},

    COPY("CPY", 2), COPY("CONT", 1), COPY("DUP", 1),
    {"CONCAT", 2, .cpu_more = sp_cpu_concat, .cuda_takes_more = sp_cuda_takes_concat, .cuda_more = sp_cuda_concat},
    {"GET_ROWS", 2, .cpu = {{FLOATS | I32 | QUANTIZED, ANY}}, .cuda_takes_more = sp_cuda_takes_get_rows,
        .cuda = {{0, DENSE}, {0, DENSE}}, .cuda_more = sp_cuda_get_rows},
    {"SET_ROWS", 2, .cpu_more = sp_cpu_set_rows, .cuda_takes_more = sp_cuda_takes_set_rows, .cuda_more = sp_cuda_set_rows},
    {"ACC", 2, .cpu = {{F32, PACKED}, {0, DENSE}}, .cpu_more = sp_cpu_window,
        .cuda_takes = {{0, PACKED}, {0, PACKED}}, .cuda_more = sp_cpu_window},
    {"SET", 2, .cpu = {{F32 | I32, PACKED}}, .cpu_more = sp_cpu_window, .cuda_takes = {{F32 | I32, ANY}, {SAME, ANY}},
        .cuda = {{0, PACKED}, {0, PACKED}}, .cuda_more = sp_cpu_window},
    {"REPEAT", 1, .cpu = {{FLOATS | I16 | I32, DENSE}}, .cuda_takes = {{HALF_OR_FULL, ANY}}},
    {"PAD", 1, .cpu = {{F32, ANY}}, .cuda = {{F32, ANY}}, .cuda_more = sp_cuda_pad},
    {"ROLL", 1, .cpu = {{F32, ANY}}, .cuda_takes = {{F32, PACKED}}},
    {"DIAG", 1, .cpu = {{F32, DENSE}}, .cuda = {{HALF_OR_FULL, PACKED}}},
    {"DIAG_MASK_INF", 1, .cpu = {{F32, DENSE}}, .cpu_more = sp_cpu_diagonal_mask,
        .cuda = {{F32, ANY}}, .cuda_more = sp_cuda_flat},
    {"DIAG_MASK_ZERO", 1, .cpu = {{F32, DENSE}}, .cpu_more = sp_cpu_diagonal_mask, CPU_ONLY},
    {"PAD_REFLECT_1D", .n_sources = 1}, {"TRI", .n_sources = 1}, {"FILL", .n_sources = 1}, {"ARANGE", .n_sources = 0},

    {"SUM", 1, .cpu = {{FLOATS, ANY}}, .cuda_takes = {{0, ROWS}}, .cuda = {{F32, GAPLESS}}},
    {"SUM_ROWS", 1, .cpu = {{F32, DENSE}}, .cuda_takes = {{0, PACKED}}, .cuda = {{F32, ANY}}},
    {"MEAN", 1, .cpu = {{F32, ANY}}, .cuda_takes = {{0, PACKED}}, .cuda = {{F32, ANY}}},
    {"CUMSUM", 1, .cpu = {{F32, DENSE}}, .cuda = {{F32, ANY}}, .cuda_more = sp_cuda_cumsum},
    {"ARGMAX", 1, .cpu = {{F32, ANY}}, .cuda = {{F32, PACKED}}},
    {"ARGSORT", 1, .cpu = {{F32, ANY}}, .cuda = {{F32, PACKED}}, .cuda_more = sp_cuda_sort},
    {"TOP_K", 1, .cpu = {{F32, ANY}}, .cuda = {{F32, PACKED}}, .cuda_more = sp_cuda_sort},
    {"COUNT_EQUAL", 2, .cpu = {{I32, ANY}, {I32, ANY}}, .cuda = {{I32, PACKED}, {I32, PACKED}}},

    {"MUL_MAT", 2, .cpu_more = sp_cpu_mul_mat, .cuda_takes = {{0, DENSE}, {0, DENSE}},
        .cuda_takes_more = sp_cuda_takes_mul_mat, .cuda_more = sp_cuda_mul_mat},
    {"MUL_MAT_ID", 3, .cpu_more = sp_cpu_mul_mat, .cuda_takes = {{0, DENSE}, {0, DENSE}},
        .cuda_takes_more = sp_cuda_takes_mul_mat, .cuda = {{0, ANY}, {F32, ANY}}, .cuda_more = sp_cuda_mul_mat_id},
    {"OUT_PROD", 2, .cpu = {{HALF_OR_FULL | QUANTIZED, DENSE}}, .cpu_more = sp_cpu_out_prod,
        .cuda_takes = {{F32, ANY}, {F32, ANY}}},
    {"SOLVE_TRI", .n_sources = 2},
    {"SOFT_MAX", 1, .cpu = {{F32, ANY}}, .cuda = {{F32, ANY}}, .cuda_more = sp_cuda_soft_max},
    ROPE("ROPE"), ROPE("ROPE_BACK"),
    {"FLASH_ATTN_EXT", 3, .cpu = {{0, DENSE}, {FLOATS | QUANTIZED, DENSE}, {FLOATS | QUANTIZED, DENSE}},
        .cpu_more = sp_cpu_flash_attention, .cuda_takes_more = sp_cuda_takes_flash_attention,
        .cuda = {{F32, DENSE}, {0, DENSE}, {0, DENSE}}, .cuda_more = sp_cuda_flash_attention},
    {"LIGHTNING_INDEXER", 4, .cpu = {{0, DENSE}, {FLOATS | QUANTIZED, DENSE}, {0, DENSE}, {0, DENSE}}},
    {"DSV4_HC_COMB", .n_sources = 3}, {"DSV4_HC_PRE", .n_sources = 2}, {"DSV4_HC_POST", .n_sources = 4},

    {"SSM_CONV", 2, .cpu = {{F32, DENSE}, {F32 | I32, DENSE}}, .cpu_more = sp_cpu_ssm_conv,
        .cuda_takes_more = sp_cuda_takes_ssm_conv, .cuda = {{F32, DENSE}, {0, DENSE}}, .cuda_more = sp_cpu_ssm_conv},
    {"SSM_SCAN", 7,
        .cpu = {{F32, DENSE}, {F32 | I32, DENSE}, {F32 | I32, DENSE}, {F32 | I32, DENSE}, {F32 | I32, DENSE},
                {F32 | I32, DENSE}, {0, DENSE}},
        .cpu_more = sp_cpu_ssm_scan, .cuda_takes_more = sp_cuda_takes_ssm_scan,
        .cuda = {{F32, DENSE}, {0, DENSE}, {0, DENSE}, {0, DENSE}, {0, DENSE}, {0, DENSE}, {0, DENSE}},
        .cuda_more = sp_cuda_ssm_scan},
    LINEAR_ATTENTION("RWKV_WKV6", 6), LINEAR_ATTENTION("RWKV_WKV7", 7), LINEAR_ATTENTION("GATED_LINEAR_ATTN", 5),
    {"GATED_DELTA_NET", 6, .cpu_more = sp_cpu_delta_net},

    {"IM2COL", 2, .cpu = {{0, ANY}, {HALF_OR_FULL, DENSE}}, .cpu_more = sp_cpu_columns,
        .cuda_takes = {{0, PACKED}, {0, PACKED}}, .cuda = {{0, ANY}, {F32, ANY}}, .cuda_more = sp_cpu_im2col},
    {"IM2COL_3D", 2, .cpu = {{0, ANY}, {F32, DENSE}}, .cpu_more = sp_cpu_columns,
        .cuda_takes = {{0, PACKED}, {0, PACKED}}, .cuda = {{0, ANY}, {F32, ANY}}, .cuda_more = sp_cpu_im2col},
    {"COL2IM_1D", .n_sources = 1},
    {"CONV_2D", 2, .cpu = {{HALF_OR_FULL, PACKED}}, .cuda_takes = {{0, PACKED}, {0, PACKED}},
        .cuda = {{HALF_OR_FULL, ANY}}},
    {"CONV_3D", 2, .cpu = {{HALF_OR_FULL, PACKED}}, CPU_ONLY},
    {"CONV_2D_DW", 2, .cpu_more = sp_cpu_depthwise, .cuda_takes = {{F32, ANY}}, .cuda = {{0, ANY}, {F32, ANY}}},
    {"CONV_TRANSPOSE_1D", 2, .cpu = {{HALF_OR_FULL, DENSE}, {F32, DENSE}}, .cuda_takes = {{F32, ANY}, {F32, ANY}},
        .cuda = {{0, PACKED}, {0, PACKED}}},
    {"CONV_TRANSPOSE_2D", 2, .cpu = {{HALF_OR_FULL, DENSE}, {F32, DENSE}},
        .cuda = {{HALF_OR_FULL, PACKED}, {F32, PACKED}}},
    {"POOL_1D", 1, CPU_ONLY}, {"POOL_2D", 1, .cuda = {{F32, ANY}}}, {"UPSCALE", .n_sources = 1},
    {"TIMESTEP_EMBEDDING", 1, .cpu = {{F32, DENSE}}, .cuda = {{F32, ANY}}},
    {"WIN_PART", 1, CPU_ONLY}, {"WIN_UNPART", 1, .cpu_more = sp_cpu_divisor, CPU_ONLY},
    {"GET_REL_POS", 1, .cpu = {{F16 | BF16, ANY}}, CPU_ONLY}, {"ADD_REL_POS", 3, .cpu = {{F32, ANY}}, CPU_ONLY},

    {"SILU_BACK", 2, .cpu = {{HALF_OR_FULL, ANY}}, .cuda_takes = {{F32, PACKED}}},
    {"RMS_NORM_BACK", 2, .cpu = {{F32, DENSE}, {F32 | I32, DENSE}}, .cpu_more = sp_cpu_same_shapes,
        .cuda_takes = {{0, PACKED}}, .cuda = {{F32, ANY}, {F32, ANY}}},
    {"SOFT_MAX_BACK", 2, .cpu = {{F32, PACKED}, {0, PACKED}}, .cpu_more = sp_cpu_soft_max_back,
        .cuda = {{F32, ANY}, {F32, ANY}}},
    {"REPEAT_BACK", 1, .cpu = {{F32, DENSE}}, .cuda_takes = {{F32, ANY}}},
    {"GET_ROWS_BACK", 2, .cpu = {{HALF_OR_FULL, DENSE}}, .cuda_takes = {{F32, ANY}}, .cuda = {{0, PACKED}, {0, PACKED}}},
    {"IM2COL_BACK", 2, .cpu = {{F32, ANY}, {HALF_OR_FULL, ANY}}, .cpu_more = sp_cpu_columns_back, CPU_ONLY},
    {"POOL_2D_BACK", 2, CPU_ONLY},
    {"CROSS_ENTROPY_LOSS", 2, .cpu = {{F32, DENSE}, {F32, DENSE}}, .cuda = {{F32, PACKED}, {F32, PACKED}}},
    {"CROSS_ENTROPY_LOSS_BACK", 3, .cpu = {{F32, PACKED}, {0, PACKED}, {0, PACKED}},
        .cuda = {{F32, ANY}, {F32, PACKED}, {F32, PACKED}}},
    {"OPT_STEP_ADAMW", 5, .cpu = {{F32, DENSE}}, .cuda = {{F32, PACKED}, {F32, PACKED}, {F32, PACKED}, {F32, PACKED}}},
    {"OPT_STEP_SGD", 3, .cpu = {{F32, DENSE}}, .cuda = {{F32, PACKED}, {F32, PACKED}}},
    {0},
};
// clang-format on
