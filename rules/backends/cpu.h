// The CPU's conditions beyond its column in ops.def.
#pragma once

#include "rules/ops.h"

sp_kernel_check sp_cpu_arithmetic, sp_cpu_copy, sp_cpu_concat, sp_cpu_mul_mat, sp_cpu_out_prod, sp_cpu_window,
    sp_cpu_unary, sp_cpu_epsilon, sp_cpu_rope, sp_cpu_ssm_conv, sp_cpu_ssm_scan, sp_cpu_same_shapes, sp_cpu_depthwise,
    sp_cpu_im2col, sp_cpu_set_rows, sp_cpu_flash_attention, sp_cpu_linear_attention, sp_cpu_columns,
    sp_cpu_columns_back, sp_cpu_norm, sp_cpu_divisor, sp_cpu_diagonal_mask, sp_cpu_soft_max_back, sp_cpu_delta_net,
    sp_cpu_patches;
