// Only creating a context is checked.
#include "../decode.h"

#include "../needs.h"

void decode_micro_batch(const opened_context & /*opened*/, const workload & /*work*/) {
    lack("decode", SP_COMPILE_ERROR);
}

void decode_two_micro_batches(const opened_context & /*opened*/, const workload & /*work*/, const workload & /*next*/) {
    lack("decode", SP_COMPILE_ERROR);
}

void shift_cache(const opened_context & /*opened*/) {
    lack("shift the cache", SP_COMPILE_ERROR);
}
