#include "runtime/watch/watch.h"

#include "base/text.h"
#include "rules/node.h"
#include "runtime/adapter.h"
#include "runtime/watch/capture.h"
#include "runtime/watch/report.h"
#include "runtime/watch/session.h"

#include <shapeproof_check.h>

#include <stdatomic.h>
#include <string.h>

enum { PASSED_BITS = 14, MAX_DEVICES = 16, CACHE_LINE = 64, LOOKAHEAD = 20, BATCH = 2048 };

// Fingerprints of nodes that passed. Layers repeat each other, and graphs those before them.
static _Atomic uint64_t passed[1 << PASSED_BITS];

struct inspection {
    const struct sp_computation * computation;
    struct sp_scene scene;
    struct sp_device devices[MAX_DEVICES];
    size_t n_devices;
    bool violated, reported;
    uint64_t fingerprint; // of the whole graph
};

static inline uint64_t mix(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128) (a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD1B54A32D192ED03U);
    return (uint64_t) product ^ (uint64_t) (product >> 64);
}

static inline uint64_t mix_words(uint64_t hash, const void * data) {
    uint64_t w[8];
    memcpy(w, data, sizeof w);
    return mix(mix(hash ^ w[0], w[1]) + 3 * mix(w[2], w[3]), mix(w[4], w[5]) + 5 * mix(w[6], w[7]));
}

static inline uint64_t mix_layout(uint64_t hash, const struct ggml_tensor * tensor) {
    _Static_assert(offsetof(struct ggml_tensor, nb) == offsetof(struct ggml_tensor, ne) + sizeof tensor->ne,
                   "ne and nb are adjacent");
    return mix_words(hash + ((uint64_t) tensor->type << 32 | tensor->op), tensor->ne);
}

static inline uint64_t mix_operand(uint64_t hash, const struct ggml_tensor * tensor, const struct ggml_tensor * node) {
    hash = mix_layout(hash, tensor);
    if (!tensor->view_src) {
        return hash + (tensor == node->view_src);
    }
    return mix_layout(mix(hash + (tensor->view_src == node->view_src), tensor->view_offs) + (uintptr_t) tensor->buffer,
                      tensor->view_src);
}

// Of all that a rule can read, names aside.
static uint64_t fingerprint_of(const struct ggml_tensor * node, const struct sp_target * target) {
    uint64_t hash =
        mix_words(mix_operand((uint64_t) target->cuda_arch << 1 | target->cpu, node, node), node->op_params);
    for (int i = 0; i < GGML_MAX_SRC; i++) {
        hash = node->src[i] ? mix_operand(hash + (uint64_t) i, node->src[i], node) : hash;
    }
    return hash;
}

static inline void prefetch(const struct ggml_tensor * tensor) {
    for (size_t at = 0; at < offsetof(struct ggml_tensor, data) + CACHE_LINE; at += CACHE_LINE) {
        __builtin_prefetch((const char *) tensor + at);
    }
}

// Computing the graph before this one has pushed every tensor out of the caches.
static inline void prefetch_ahead(struct ggml_tensor * const * nodes, int i, int count) {
    if (i + 2 * LOOKAHEAD < count) {
        prefetch(nodes[i + 2 * LOOKAHEAD]);
    }
    for (int j = 0; j < 3 && i + LOOKAHEAD < count; j++) {
        const struct ggml_tensor * source = nodes[i + LOOKAHEAD]->src[j];
        if (source) {
            prefetch(source);
        }
    }
}

static void tally_nodes(const struct inspection * inspection) {
    for (size_t i = 0; i < inspection->n_devices; i++) {
        inspection->devices[i].row->nodes += inspection->devices[i].n_nodes;
    }
}

static void on_violation(const struct sp_violation * violation, void * context) {
    struct inspection * inspection = context;
    inspection->reported = true;
    inspection->violated |= sp_report(violation, &inspection->scene);
    if (inspection->violated && !sp_session()->keep_going) {
        sp_capture(inspection->computation, inspection->fingerprint, true);
        tally_nodes(inspection);
        abort();
    }
}

static void check_node(struct inspection * inspection, const struct ggml_tensor * tensor,
                       const struct sp_target * target, const char * backend) {
    struct sp_neighbourhood storage;
    struct sp_tensor * node = sp_read_node(tensor, &storage);
    for (int i = 0; i < GGML_MAX_SRC; i++) {
        if (tensor->src[i] && tensor->src[i]->buffer) {
            storage.sources[i].tensor.in_compute_buffer =
                ggml_backend_buffer_get_usage(tensor->src[i]->buffer) == GGML_BACKEND_BUFFER_USAGE_COMPUTE;
        }
    }
    char where[SP_TALLY_NAME + sizeof "on "] = "on ";
    inspection->scene =
        (struct sp_scene) {tensor, strncat(where, backend, SP_TALLY_NAME), inspection->computation->caller};
    inspection->reported = false;
    sp_check_node(&(struct sp_check) {target, on_violation, inspection}, node);
    inspection->scene.where = NULL;
}

// A project's rules may read names, which are not in the fingerprint.
static inline void inspect(struct inspection * inspection, const struct ggml_tensor * node,
                           const struct sp_target * target, const char * backend) {
    uint64_t fingerprint = fingerprint_of(node, target);
    _Atomic uint64_t * slot = &passed[fingerprint >> (64 - PASSED_BITS)];
    inspection->fingerprint = inspection->fingerprint * 31 + fingerprint;
    if (atomic_load_explicit(slot, memory_order_relaxed) != fingerprint || target->project_rules) {
        check_node(inspection, node, target, backend);
        if (!inspection->reported) {
            atomic_store_explicit(slot, fingerprint, memory_order_relaxed);
        }
    }
}

static bool inspect_as_asked(const struct sp_computation * computation) {
    const struct sp_target * asked = &sp_session()->asked;
    struct inspection inspection = {.computation = computation};
    struct ggml_tensor ** nodes = ggml_graph_nodes(computation->graph);
    for (int i = 0, count = asked->cuda_arch ? ggml_graph_n_nodes(computation->graph) : 0; i < count; i++) {
        prefetch_ahead(nodes, i, count);
        inspect(&inspection, nodes[i], asked, "CUDA, if it ran there");
    }
    if (inspection.violated) {
        sp_capture(computation, inspection.fingerprint, true);
    }
    return !inspection.violated;
}

void sp_watch_before_split(const struct sp_computation * computation) {
    sp_capture_keep_sources(computation->graph);
    inspect_as_asked(&(struct sp_computation) {.graph = computation->graph, .caller = computation->caller});
}

bool sp_watch(const struct sp_computation * computation) {
    sp_session()->tally->graphs++;
    bool holds = computation->sched || inspect_as_asked(computation);
    struct inspection inspection = {.computation = computation};
    struct sp_device * devices = inspection.devices;
    ggml_backend_t backends[BATCH] = {0};
    struct ggml_tensor ** nodes = ggml_graph_nodes(computation->graph);
    for (int i = 0, count = ggml_graph_n_nodes(computation->graph); i < count; i++) {
        // The scheduler's table is cold too, and misses overlap only in a tight loop.
        for (int j = 0; i % BATCH == 0 && j < BATCH && i + j < count; j++) {
            backends[j] = sp_backend_of(computation, nodes[i + j]);
        }
        prefetch_ahead(nodes, i, count);
        ggml_backend_t backend = backends[i % BATCH];
        size_t at = 0;
        while (at < inspection.n_devices && devices[at].backend != backend) {
            at++;
        }
        if (at == inspection.n_devices) {
            at = at < MAX_DEVICES ? inspection.n_devices++ : at - 1;
            devices[at] = sp_device_of(backend);
        }
        devices[at].n_nodes++;
        inspect(&inspection, nodes[i], &devices[at].target, devices[at].name);
    }
    tally_nodes(&inspection);
    sp_capture(computation, inspection.fingerprint, inspection.violated);
    return holds && !inspection.violated;
}

__attribute__((visibility("default"))) bool sp_check_graph(struct ggml_cgraph * graph, ggml_backend_sched_t sched) {
    struct sp_computation computation = {.graph = graph, .sched = sched, .caller = __builtin_return_address(0)};
    bool holds = !sched || inspect_as_asked(&computation);
    return sp_watch(&computation) && holds;
}
