// Every buffer and every call that running a graph takes. Making it needs no GPU and no ggml.
#pragma once

#include "kernels/launch.h"
#include "runtime/exec/plan/ruling.h"

#define SP_MAX_EXEC_BYTES ((int64_t) 1 << 46)

enum sp_site {
    SP_SITE_NONE, // a view, or an empty node
    SP_SITE_GPU,
    SP_SITE_CPU,
    SP_SITE_INVALID, // no backend could compute it
};

struct sp_step {
    const struct sp_tensor * node;
    enum sp_site site;
    size_t first_launch, n_launches;
};

// Tensors of one size take turns in a buffer, so its guard zones never move.
struct sp_buffer {
    int64_t bytes;
    bool is_free;
    bool has_tensors; // else only scratch, which the host does not keep
};

struct sp_plan {
    const struct sp_captured_graph * graph;
    struct SP_LIST(struct sp_step) steps;
    struct SP_LIST(struct sp_launch) launches;
    struct SP_LIST(struct sp_buffer) buffers;
    struct SP_LIST(const struct sp_tensor *) inputs; // what is read and never computed
    size_t * buffer_numbers;                         // from 1, by tensor
    int64_t bytes;
};

// Fails if the buffers pass SP_MAX_EXEC_BYTES. The plan must be freed either way.
bool sp_plan_make(const struct sp_captured_graph * graph, const struct sp_ruling * rulings, struct sp_plan * plan,
                  struct sp_error * error);
void sp_plan_free(struct sp_plan * plan);
// Of a tensor that a computing step reads or writes.
struct sp_view sp_plan_view(const struct sp_plan * plan, const struct sp_tensor * tensor);

static inline const struct sp_tensor * sp_root_of(const struct sp_tensor * tensor) {
    return tensor->parent ? tensor->parent : tensor;
}

static inline size_t sp_root_bytes(const struct sp_tensor * tensor) {
    return sp_tensor_is_empty(sp_root_of(tensor)) ? 0 : sp_tensor_span(sp_root_of(tensor));
}
