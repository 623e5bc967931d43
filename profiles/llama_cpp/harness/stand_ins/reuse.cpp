// A decode that reuses its graph is undecided.
#include "../reuse.h"

#include "../needs.h"

extern "C" void sp_llama_note_builder() {}

bool compare_with_rebuilt(const llm_graph_params & /*params*/) {
    lack("build a reused graph again", SP_COMPILE_ERROR);
}
