#include "runtime/ggml/graph.h"

#include "runtime/ggml/digest.h"

#include <ggml-backend.h>

// A harness may link ggml.c alone, and then has no buffers.
#pragma weak ggml_backend_buffer_get_usage

enum { N_REMEMBERED = 1 << 12 };

static uint64_t passed[N_REMEMBERED];

static void prefetch(const struct ggml_tensor * tensor) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < offsetof(struct ggml_tensor, data) + CACHE_LINE; at += CACHE_LINE) {
        __builtin_prefetch((const char *) tensor + at);
    }
}

// Computing the graph before this one has pushed every tensor out of the caches.
static void look_ahead(struct ggml_tensor * const * nodes, size_t index, size_t end) {
    enum { NEAR = 20, FAR = 40, USUAL_SOURCES = 3 };
    if (index + FAR < end) {
        prefetch(nodes[index + FAR]);
    }
    for (int i = 0; i < USUAL_SOURCES && index + NEAR < end; i++) {
        if (nodes[index + NEAR]->src[i]) {
            prefetch(nodes[index + NEAR]->src[i]);
        }
    }
}

static uint64_t extend(uint64_t of_graph, uint64_t of_node) {
    return of_graph * 31 + of_node;
}

uint64_t sp_ggml_graph_digest(struct ggml_tensor * const * nodes, size_t count) {
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++) {
        look_ahead(nodes, i, count);
        digest = extend(digest, sp_digest_node(nodes[i]));
    }
    return digest;
}

static uint64_t with_target(uint64_t key, const struct sp_target * target) {
    for (int i = 0; i < SP_N_BACKENDS; i++) {
        key = sp_digest_more(key, &target->devices[i], sizeof *target->devices);
    }
    return key;
}

uint64_t sp_ggml_node_key(const struct ggml_tensor * node, const struct sp_target * target) {
    return with_target(sp_digest_node(node), target);
}

// A project's rules may read names, which are not in the digest.
static bool is_repeat(struct sp_ggml_graph * graph, const struct ggml_tensor * tensor,
                      const struct sp_target * target) {
    graph->key = sp_digest_node(tensor);
    graph->digest = extend(graph->digest, graph->key);
    graph->key = with_target(graph->key, target);
    return graph->key && !target->project_rules &&
           __atomic_load_n(&passed[graph->key / 2 % N_REMEMBERED], __ATOMIC_RELAXED) == graph->key;
}

static void note_pass(struct sp_graph * base) {
    uint64_t key = ((struct sp_ggml_graph *) base)->key;
    __atomic_store_n(&passed[key / 2 % N_REMEMBERED], key, __ATOMIC_RELAXED);
}

void sp_ggml_graph_read(struct sp_ggml_graph * graph, struct ggml_tensor * tensor, struct sp_visit * visit) {
    visit->check.target = graph->place ? graph->place(tensor, graph->context) : graph->target;
    if (graph->skips_repeats && is_repeat(graph, tensor, visit->check.target)) {
        return;
    }
    visit->node = sp_read_node(tensor, &graph->storage);
    for (int i = 0; i < GGML_MAX_SRC; i++) {
        const struct ggml_tensor * source = tensor->src[i];
        if (source && i >= SP_MAX_SOURCES) {
            visit->undecided = "a node has more operands than the rules can read";
        } else if (source && source->buffer && graph->is_allocated) {
            graph->storage.sources[i].tensor.in_compute_buffer =
                ggml_backend_buffer_get_usage(source->buffer) == GGML_BACKEND_BUFFER_USAGE_COMPUTE;
        }
    }
}

static void read_in_order(struct sp_graph * base, struct sp_visit * visit) {
    struct sp_ggml_graph * graph = (struct sp_ggml_graph *) base;
    look_ahead(graph->nodes, visit->index, base->end);
    sp_ggml_graph_read(graph, graph->nodes[visit->index], visit);
}

void sp_ggml_graph_init(struct sp_ggml_graph * graph, struct ggml_tensor * const * nodes, size_t first, size_t end) {
    memset(graph, 0, offsetof(struct sp_ggml_graph, storage));
    graph->graph = (struct sp_graph) {first, end, false, read_in_order, note_pass};
    graph->nodes = nodes;
}
