// ggml_cuda_mul_mat on NVIDIA cards: which kernel it picks, and what that kernel then needs. mul_mat_id shares these.
#pragma once

#include "rules/backends/cuda/cuda.h"

SP_PURE bool sp_cuda_fits_mmvf(const struct sp_target * target, const struct sp_tensor * a, int64_t columns);
SP_PURE bool sp_cuda_fits_mmf(const struct sp_target * target, const struct sp_tensor * a, int64_t columns);
bool sp_cuda_needs_padding(const struct sp_tensor * a);
bool sp_cuda_mmf(const struct sp_check * check, bool runs, const struct sp_tensor * a, const struct sp_tensor * b,
                 int axis);
bool sp_cuda_mmq_reads(const struct sp_check * check, bool runs, const struct sp_tensor * a,
                       const struct sp_tensor * b);
