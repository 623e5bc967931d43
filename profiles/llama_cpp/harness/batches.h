// Takes a context through whole decodes of a few tokens, and through what a server does with its state between them.
#pragma once

#include "decode.h"

void decode_batches(const opened_context & opened, const loaded_model & loaded, const workload & work);
