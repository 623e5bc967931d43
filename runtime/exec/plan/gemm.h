// One call of cuBLAS.
#pragma once

#include "runtime/exec/plan/plan.h"

// Whether cuBLAS can read the matrices where they are, in a call of that form.
bool sp_gemm_can_read(const struct sp_view * operand, enum sp_gemm_form form);
enum sp_gemm_form sp_gemm_form_for(const struct sp_view * a, const struct sp_view * b, const struct sp_view * c);
// All but the table of pointers.
struct sp_launch sp_gemm_launch(enum sp_gemm_form form, struct sp_view a, struct sp_view b, struct sp_view c);
// Where a matrix of operand 0, 1 or 2 (the result) starts in its buffer.
int64_t sp_gemm_matrix_offset(const struct sp_launch * launch, int operand, int64_t index);
// Checks the numbers that cuBLAS is given against what it takes, and against the buffers. Returns the fault, or NULL.
const char * sp_gemm_fault(const struct sp_plan * plan, const struct sp_launch * launch);
