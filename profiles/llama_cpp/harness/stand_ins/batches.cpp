// Decodes are followed only as far as their graphs.
#include "../batches.h"

#include "../needs.h"

void decode_batches(const opened_context & /*opened*/, const loaded_model & /*loaded*/, const workload & /*work*/) {
    lack("decode a whole batch", SP_COMPILE_ERROR);
}
