// Which nodes ggml's CUDA backend takes, and what its kernels then need. Nodes are not empty.
#pragma once

#include "rules/backends/cpu.h"

enum { SP_CUDA_GRID_LIMIT = 65535 }; // of a grid's y and z
enum { SP_DP4A = 61, SP_VOLTA = 70, SP_TURING = 75, SP_AMPERE = 80, SP_ADA = 89 };

// These report nothing.
sp_kernel_check sp_cuda_takes_nothing, sp_cuda_takes_mul_mat, sp_cuda_takes_copy, sp_cuda_takes_get_rows,
    sp_cuda_takes_set_rows, sp_cuda_takes_concat, sp_cuda_takes_flash_attention, sp_cuda_takes_ssm_conv,
    sp_cuda_takes_ssm_scan, sp_cuda_takes_repeat_back, sp_cuda_takes_indexer, sp_cuda_took_untested;

sp_kernel_check sp_cuda_mul_mat, sp_cuda_mul_mat_id, sp_cuda_copy, sp_cuda_get_rows, sp_cuda_set_rows, sp_cuda_concat,
    sp_cuda_arithmetic, sp_cuda_flat, sp_cuda_norm, sp_cuda_rope, sp_cuda_soft_max, sp_cuda_sort, sp_cuda_cumsum,
    sp_cuda_pad, sp_cuda_flash_attention, sp_cuda_ssm_scan, sp_cuda_linear_attention, sp_cuda_ssm_conv,
    sp_cuda_delta_net, sp_cuda_out_prod, sp_cuda_add_id, sp_cuda_by_rows, sp_cuda_by_dimension_1, sp_cuda_diagonal_mask,
    sp_cuda_count_equal, sp_cuda_depthwise, sp_cuda_untested, sp_cuda_set, sp_cuda_get_rows_back;

// For a kernel that, where it `runs`, has the node's dimensions 2 and 3 as its grid's y and z.
bool sp_cuda_grid(const struct sp_check * check, bool runs, const struct sp_tensor * node);
// For one that has an extent of the tensor, in blocks, as its y or z.
bool sp_cuda_axis(const struct sp_check * check, int64_t extent, int64_t per_block, const struct sp_tensor * tensor);
bool sp_cuda_cublas(const struct sp_check * check, bool runs, const struct sp_tensor * node);
// For an operand that, where this `runs`, is converted through a packed copy.
bool sp_cuda_gather(const struct sp_check * check, bool runs, const struct sp_tensor * operand);
// For one that is converted to f16 as it lies.
bool sp_cuda_halve(const struct sp_check * check, bool runs, const struct sp_tensor * operand);
// Whether several query heads share one pass over their keys.
bool sp_cuda_attention_groups_heads(const struct sp_tensor * node);
bool sp_cuda_concat_is_fast(const struct sp_target * target, const struct sp_tensor * node);
