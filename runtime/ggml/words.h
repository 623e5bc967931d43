// A node as a list of numbers: all that a backend may read of it. The program that builds a graph writes the list, and
// the one that runs the backend's code reads it, so both must have one ggml.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "rules/tensor.h"

// The node's operation and parameters come first. Then come the node itself and each of its sources.
enum { SP_WORD_OP = 0, SP_WORD_PARAMS = 1, SP_WORD_TENSORS = SP_WORD_PARAMS + SP_OP_PARAMS };

// Of one tensor. A place is 0 for the node, and i + 1 for source i. Where several nodes are run together, SAME_AS and
// STORAGE count the tensors of them all.
enum {
    SP_WORD_PLACE,
    SP_WORD_SAME_AS, // the first place that has this very tensor
    SP_WORD_STORAGE, // the place of the tensor that owns its bytes, or else of the first that shares them
    SP_WORD_TYPE,
    SP_WORD_IS_VIEW,
    SP_WORD_IS_COMPUTED, // so its bytes lie in a compute buffer
    SP_WORD_NE,
};

enum { SP_WORD_NB = SP_WORD_NE + SP_DIMS, SP_WORD_OFFSET = SP_WORD_NB + SP_DIMS, SP_TENSOR_WORDS = SP_WORD_OFFSET + 1 };

enum { SP_MAX_PLACES = 1 + SP_MAX_SOURCES, SP_MAX_WORDS = SP_WORD_TENSORS + SP_MAX_PLACES * SP_TENSOR_WORDS };

struct ggml_tensor;

// Returns their number.
size_t sp_node_words(const struct ggml_tensor * node, int64_t words[SP_MAX_WORDS]);
// For each tensor in the words, its address and that of the owner of its bytes. Returns the number of pairs.
size_t sp_node_edges(const struct ggml_tensor * node, const void * pairs[2 * SP_MAX_PLACES]);
