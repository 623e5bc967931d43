#include "runtime/watch/watch.h"

#include "base/text.h"
#include "rules/node.h"
#include "runtime/adapter.h"
#include "runtime/watch/capture.h"
#include "runtime/watch/fingerprint.h"
#include "runtime/watch/report.h"
#include "runtime/watch/session.h"

#include <shapeproof_check.h>

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { PASSED_BITS = 14, MAX_DEVICES = 16 };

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

// The last scheduled graph that passed. Until one is split again, its nodes stay on their backends.
static _Thread_local struct {
    ggml_backend_sched_t sched;
    struct inspection inspection;
    uint64_t n_splits;
    pid_t process;
} latest;
static _Atomic uint64_t n_splits;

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

static uint64_t extend(uint64_t of_graph, uint64_t of_node) {
    return of_graph * 31 + of_node;
}

// A project's rules may read names, which are not in the fingerprint.
static void inspect(struct inspection * inspection, uint64_t of_node, const struct ggml_tensor * node,
                    const struct sp_target * target, const char * backend) {
    uint64_t fingerprint = sp_mix(of_node, (uint64_t) target->cuda_arch << 1 | target->cpu);
    _Atomic uint64_t * slot = &passed[fingerprint >> (64 - PASSED_BITS)];
    inspection->fingerprint = extend(inspection->fingerprint, of_node);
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
        inspect(&inspection, sp_fingerprint(nodes, i, count), nodes[i], asked, "CUDA, if it ran there");
    }
    if (inspection.violated) {
        sp_capture(computation, inspection.fingerprint, true);
    }
    return !inspection.violated;
}

void sp_watch_before_split(const struct sp_computation * computation) {
    n_splits++;
    sp_capture_keep_sources(computation->graph);
    inspect_as_asked(&(struct sp_computation) {.graph = computation->graph, .caller = computation->caller});
}

// A program may change a tensor between two computations, so every node is read again.
static bool repeats_latest(const struct sp_computation * computation) {
    if (!computation->sched || latest.sched != computation->sched || latest.n_splits != n_splits ||
        latest.process != getpid()) {
        return false;
    }
    struct ggml_tensor ** nodes = ggml_graph_nodes(computation->graph);
    uint64_t fingerprint = 0;
    for (int i = 0, count = ggml_graph_n_nodes(computation->graph); i < count; i++) {
        fingerprint = extend(fingerprint, sp_fingerprint(nodes, i, count));
    }
    return fingerprint == latest.inspection.fingerprint;
}

bool sp_watch(const struct sp_computation * computation) {
    sp_session()->tally->graphs++;
    if (repeats_latest(computation)) {
        tally_nodes(&latest.inspection);
        return true;
    }
    bool holds = computation->sched || inspect_as_asked(computation);
    struct inspection inspection = {.computation = computation};
    struct sp_device * devices = inspection.devices;
    struct ggml_tensor ** nodes = ggml_graph_nodes(computation->graph);
    for (int i = 0, count = ggml_graph_n_nodes(computation->graph); i < count; i++) {
        ggml_backend_t backend = sp_backend_of(computation, nodes[i]);
        size_t at = 0;
        while (at < inspection.n_devices && devices[at].backend != backend) {
            at++;
        }
        if (at == inspection.n_devices) {
            at = at < MAX_DEVICES ? inspection.n_devices++ : at - 1;
            devices[at] = sp_device_of(backend);
        }
        devices[at].n_nodes++;
        inspect(&inspection, sp_fingerprint(nodes, i, count), nodes[i], &devices[at].target, devices[at].name);
    }
    tally_nodes(&inspection);
    sp_capture(computation, inspection.fingerprint, inspection.violated);
    if (computation->sched && !inspection.violated && !sp_session()->asked.project_rules) {
        latest = (__typeof__(latest)) {computation->sched, inspection, n_splits, getpid()};
    }
    return holds && !inspection.violated;
}

__attribute__((visibility("default"))) bool sp_check_graph(struct ggml_cgraph * graph, ggml_backend_sched_t sched) {
    struct sp_computation computation = {.graph = graph, .sched = sched, .caller = __builtin_return_address(0)};
    n_splits++; // for all that can be seen from here
    bool holds = !sched || inspect_as_asked(&computation);
    return sp_watch(&computation) && holds;
}
