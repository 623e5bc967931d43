// Whole decodes are undecided.
#include "../inputs.h"

#include "../needs.h"

void watch_inputs() {
    lack("watch the inputs", SP_COMPILE_ERROR);
}

extern "C" void sp_llama_note_allocation() {}

extern "C" void sp_llama_begin_inputs() {}

extern "C" void sp_llama_restore_inputs() {}

extern "C" void sp_llama_end_inputs() {}
