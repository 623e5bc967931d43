// The graphs that a context builds after its creation.
#pragma once

#include "context.h"

struct workload {
    bool encodes, embeddings;
    bool resumes; // every sequence has tokens already
};

// Asks for the sizes of one micro-batch.
void decode_micro_batch(const opened_context & opened, const workload & work);
void shift_cache(const opened_context & opened);
