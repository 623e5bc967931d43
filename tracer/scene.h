// Tensors as a report shows them: where each was made, and what surrounds one that fails.
#pragma once

#include "tracer/abi/protocol.h"

// Empty if it is not known.
struct sp_stack sp_made_at(const void * object);
struct sp_recorded_tensor sp_scene_tensor(const char * role, const struct sp_tensor * tensor);
void sp_scene_of_node(struct sp_recorded_scene * scene, const struct sp_tensor * node);
// Of the call in sp_ggml_arguments, if it takes them one by one.
void sp_scene_note_extents(const char * function, uint32_t call);
