// What ggml's CUDA kernels need and its supports_op does not test. Nodes are not empty.
#pragma once

#include "rules/rule.h"

enum { SP_CUDA_GRID_LIMIT = 65535 }; // of a grid's y and z

bool sp_check_cuda_mul_mat(const struct sp_check * check, const struct sp_tensor * node);
bool sp_check_cuda_norm(const struct sp_check * check, const struct sp_tensor * node);
bool sp_check_cuda_soft_max(const struct sp_check * check, const struct sp_tensor * node);
bool sp_check_cuda_concat(const struct sp_check * check, const struct sp_tensor * node);
bool sp_check_cuda_flash_attention(const struct sp_check * check, const struct sp_tensor * node);
bool sp_check_cuda_ssm_scan(const struct sp_check * check, const struct sp_tensor * node);

// For a kernel that, where it `runs`, has the node's dimensions 2 and 3 as its grid's y and z.
bool sp_check_cuda_grid(const struct sp_check * check, bool runs, const struct sp_tensor * node);
