// Reads ggml's tensors into the rules' own struct. Compiled against the ggml.h of the program that is checked.
#pragma once

#include "rules/tensor.h"

#include <ggml.h>

// A tensor with its parent.
struct sp_operand {
    struct sp_tensor tensor, parent;
};

// A tensor with its parent, its sources and their parents.
struct sp_neighbourhood {
    struct sp_operand node, sources[SP_MAX_SOURCES];
};

struct sp_type sp_read_type(enum ggml_type type);
struct sp_tensor * sp_read_operand(const struct ggml_tensor * tensor, struct sp_operand * storage);
struct sp_tensor * sp_read_node(const struct ggml_tensor * tensor, struct sp_neighbourhood * storage);
