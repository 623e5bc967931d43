// The rules for one node of a graph. Each function returns whether all of its rules hold.
#pragma once

#include "rules/rule.h"

// The tensor's own extents, strides and place in its parent.
bool sp_check_layout(const struct sp_check * check, const struct sp_tensor * tensor);
// What the kernels that compute the node need of operands whose layouts are valid.
bool sp_check_kernels(const struct sp_check * check, const struct sp_tensor * node);
// False if sp_check_kernels passes over an operation that has a kernel.
bool sp_has_kernel_rules(const char * op, bool cuda);
