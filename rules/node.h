// The rules for one node of a graph. Each function returns whether all of its rules hold.
#pragma once

#include "rules/rule.h"

// The tensor's own extents, strides and place in its parent.
bool sp_check_layout(const struct sp_check * check, const struct sp_tensor * tensor);
// What the kernels that compute the node need of operands whose layouts are valid.
bool sp_check_kernels(const struct sp_check * check, const struct sp_tensor * node);
// Both, for a node whose sources have been checked unless they are leaves. If a source is invalid, nothing more is
// said.
bool sp_check_node(const struct sp_check * check, const struct sp_tensor * node);
// False for a leaf or a view.
bool sp_op_computes(const char * op);
// False for an operation whose kernels the book does not know.
bool sp_has_kernel_rules(const char * op);
