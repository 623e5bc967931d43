#include "runtime/watch/watch.h"

#include "base/text.h"
#include "runtime/ggml/graph.h"
#include "runtime/settings/target.h"
#include "runtime/watch/capture.h"
#include "runtime/watch/report.h"
#include "runtime/watch/session.h"

#include <shapeproof_check.h>

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { MAX_DEVICES = 16 };

struct inspection {
    const struct sp_computation * computation;
    const struct sp_ggml_graph * graph;
    struct sp_device devices[MAX_DEVICES];
    size_t n_devices;
    const char * backend; // of the node in hand
    bool violated;
    uint64_t digest;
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

static void on_violation(const struct sp_violation * violation, const struct sp_visit * visit, void * context) {
    struct inspection * inspection = context;
    char * where = sp_format(inspection->n_devices ? "on %s" : "on %s, if it ran there", inspection->backend);
    inspection->violated |=
        sp_report(violation, &(struct sp_site) {visit->node->origin, where, inspection->computation->caller});
    free(where);
    if (inspection->violated && !sp_session()->keep_going) {
        sp_capture(inspection->computation, inspection->graph->digest, true);
        tally_nodes(inspection);
        abort();
    }
}

static const struct sp_target * place(struct ggml_tensor * node, void * context) {
    struct inspection * inspection = context;
    struct sp_device * devices = inspection->devices;
    ggml_backend_t backend = sp_backend_of(inspection->computation, node);
    size_t at = 0;
    while (at < inspection->n_devices && devices[at].backend != backend) {
        at++;
    }
    if (at == inspection->n_devices) {
        at = at < MAX_DEVICES ? inspection->n_devices++ : at - 1;
        devices[at] = sp_device_of(backend);
    }
    devices[at].n_nodes++;
    inspection->backend = devices[at].name;
    return &devices[at].target;
}

// With no target, each node has that of the backend that will compute it.
static void inspect(struct inspection * inspection, const struct sp_target * target) {
    struct ggml_cgraph * cgraph = inspection->computation->graph;
    struct sp_ggml_graph graph;
    sp_ggml_graph_init(&graph, ggml_graph_nodes(cgraph), 0, (size_t) ggml_graph_n_nodes(cgraph));
    graph.target = target;
    graph.place = target ? NULL : place;
    graph.context = inspection;
    graph.skips_repeats = graph.is_allocated = true;
    inspection->graph = &graph;
    for (struct sp_walk walk = {&graph.graph, on_violation, .context = inspection}; sp_walk_next(&walk);) {
    }
    inspection->graph = NULL;
    inspection->digest = graph.digest;
}

static bool inspect_as_asked(const struct sp_computation * computation) {
    const struct sp_backend * accelerator = sp_target_accelerator(&sp_session()->asked);
    if (!accelerator) {
        return true;
    }
    struct inspection inspection = {computation, .backend = accelerator->title};
    inspect(&inspection, &sp_session()->asked);
    if (inspection.violated) {
        sp_capture(computation, inspection.digest, true);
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
    return latest.inspection.digest ==
           sp_ggml_graph_digest(ggml_graph_nodes(computation->graph), (size_t) ggml_graph_n_nodes(computation->graph));
}

bool sp_watch(const struct sp_computation * computation) {
    sp_session()->tally->graphs++;
    if (repeats_latest(computation)) {
        tally_nodes(&latest.inspection);
        return true;
    }
    bool holds = computation->sched || inspect_as_asked(computation);
    struct inspection inspection = {.computation = computation};
    inspect(&inspection, NULL);
    tally_nodes(&inspection);
    sp_capture(computation, inspection.digest, inspection.violated);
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
