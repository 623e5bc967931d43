// Stands in for the language model, whose own check covers each micro-batch of embeddings that it may get.
#pragma once

#include "projector.h"

#include <mtmd.h>

// NULL if mtmd refuses the projector.
mtmd_context * open_projector(const projector & file, const mtmd_context_params & params);
// Checks that each embedding of the chunk that was encoded last reaches llama_decode once, and in its order.
void decode_chunk(mtmd_context * context, const mtmd_input_chunk * chunk, int32_t n_batch);
