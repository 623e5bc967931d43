// The rules for one node of a graph. Each function returns whether all of its rules hold.
#pragma once

#include "rules/rule.h"

// The tensor's own extents, strides and place in its parent.
bool sp_check_layout(const struct sp_check * check, const struct sp_tensor * tensor);
// What the kernels that compute the node need of operands whose layouts are valid.
bool sp_check_kernels(const struct sp_check * check, const struct sp_tensor * node);
// Both, leaving out what the node only inherits from a source's invalid layout.
bool sp_check_operation(const struct sp_check * check, const struct sp_tensor * node);
// The same, and the layouts of the sources that are leaves.
bool sp_check_node(const struct sp_check * check, const struct sp_tensor * node);
// What the node's constructor would have asserted, for a node that was read from a file.
bool sp_check_shapes(const struct sp_check * check, const struct sp_tensor * node);
// False if an extent is negative or the size overflows, so that no rule can reason about it.
bool sp_tensor_has_size(const struct sp_tensor * tensor);
// False for a leaf or a view.
bool sp_op_computes(const char * op);
// False for an operation whose kernels the book does not know.
bool sp_has_kernel_rules(const char * op);

// A node and its sources with packed strides, as no views. `node` points into it.
struct sp_packed_node {
    struct sp_tensor node, sources[SP_MAX_SOURCES];
};

void sp_pack_node(const struct sp_tensor * node, struct sp_packed_node * packed);
