// The graphs that a context builds after its creation.
#pragma once

#include "context.h"

struct workload {
    bool encodes, embeddings;
    bool resumes; // every sequence has tokens already
};

// Asks for the sizes of one micro-batch.
void decode_micro_batch(const opened_context & opened, const workload & work);
// Asks for the sizes of each, and compares the graphs if llama.cpp would use the first for the second.
void decode_two_micro_batches(const opened_context & opened, const workload & work, const workload & next);
void shift_cache(const opened_context & opened);
