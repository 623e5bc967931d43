// Describes ggml's tensors in the format of a capture.
#pragma once

#include "base/json.h"
#include "base/map.h"

#include <ggml.h>

struct sp_capture_writer {
    // Sets `made_by` and `made_at` in a tensor's object. May be NULL.
    void (*name_maker)(const struct ggml_tensor * tensor, json_t * object, void * context);
    void * context;
    json_t * graph;
    struct sp_map numbers; // from 1, by tensor
};

// Starts a graph with no command and no node.
void sp_capture_begin(struct sp_capture_writer * writer, int asked_cuda_arch);
// `sources` has GGML_MAX_SRC entries.
void sp_capture_add_node(struct sp_capture_writer * writer, const struct ggml_tensor * node,
                         struct ggml_tensor * const * sources, const char * backend);
void sp_capture_name_backend(struct sp_capture_writer * writer, const char * name, const char * description,
                             int cuda_arch);
// The caller owns the graph.
json_t * sp_capture_end(struct sp_capture_writer * writer);
