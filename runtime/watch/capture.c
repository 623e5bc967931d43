#include "runtime/watch/capture.h"

#include "base/json.h"
#include "base/map.h"
#include "runtime/capture_format.h"
#include "runtime/target.h"
#include "runtime/watch/makers.h"
#include "runtime/watch/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct kept_node {
    const struct ggml_tensor *node, *sources[GGML_MAX_SRC];
};

static _Thread_local struct SP_LIST(struct kept_node) kept;

struct snapshot {
    json_t * tensors;
    struct sp_map numbers; // from 1, by tensor
    struct sp_map places;  // by caller
};

void sp_capture_keep_sources(struct ggml_cgraph * graph) {
    kept.count = 0;
    for (int i = 0; sp_session()->capture_path && i < ggml_graph_n_nodes(graph); i++) {
        SP_PUSH(&kept, (struct kept_node) {.node = ggml_graph_nodes(graph)[i]});
        memcpy((void *) kept.items[i].sources, (const void *) kept.items[i].node->src, sizeof kept.items[i].sources);
    }
}

static const char * usage_of(const struct ggml_tensor * tensor) {
    if (!tensor->buffer) {
        return NULL;
    }
    enum ggml_backend_buffer_usage usage = ggml_backend_buffer_get_usage(tensor->buffer);
    return usage == GGML_BACKEND_BUFFER_USAGE_COMPUTE   ? "compute"
           : usage == GGML_BACKEND_BUFFER_USAGE_WEIGHTS ? "weights"
                                                        : "any";
}

static json_t * place_of(struct snapshot * snapshot, const void * caller) {
    if (caller && !sp_map_get(&snapshot->places, (uintptr_t) caller)) {
        char * place = sp_describe_caller(caller, true);
        sp_map_put(&snapshot->places, (uintptr_t) caller, sp_json_text(place));
        free(place);
        return sp_map_get(&snapshot->places, (uintptr_t) caller);
    }
    return caller ? json_incref(sp_map_get(&snapshot->places, (uintptr_t) caller)) : json_null();
}

static json_t * four(const void * numbers) {
    const json_int_t * n = numbers;
    return json_pack("[IIII]", n[0], n[1], n[2], n[3]);
}

// Adds the tensor if it is new, and returns its index. A custom operation's parameters are addresses, and stay out.
static json_t * add_tensor(struct snapshot * snapshot, const struct ggml_tensor * t) {
    if (t && !sp_map_get(&snapshot->numbers, (uintptr_t) t)) {
        json_t *parent = add_tensor(snapshot, t->view_src), *params = json_array();
        for (size_t i = 0; i < SP_OP_PARAMS; i++) {
            json_array_append_new(params, json_integer(strstr(ggml_op_name(t->op), "CUSTOM") ? 0 : t->op_params[i]));
        }
        struct sp_maker maker = sp_maker_of(t);
        json_array_append_new(
            snapshot->tensors,
            json_pack("{s:o, s:s, s:{s:s, s:I, s:I, s:b}, s:o, s:o, s:o, s:i, s:o, s:I, s:s?, s:s?, s:o}", "name",
                      sp_json_text(t->name), "op", ggml_op_name(t->op), "type", "name", ggml_type_name(t->type), "size",
                      (json_int_t) ggml_type_size(t->type), "block", (json_int_t) ggml_blck_size(t->type), "quantized",
                      ggml_is_quantized(t->type), "ne", four(t->ne), "nb", four(t->nb), "op_params", params, "flags",
                      t->flags, "parent", parent, "offset", (json_int_t) t->view_offs, "buffer", usage_of(t), "made_by",
                      maker.function, "made_at", place_of(snapshot, maker.caller)));
        sp_map_put(&snapshot->numbers, (uintptr_t) t, (void *) json_array_size(snapshot->tensors));
    }
    return t ? json_integer((json_int_t) sp_map_get(&snapshot->numbers, (uintptr_t) t) - 1) : json_null();
}

static void add_device(json_t * devices, ggml_backend_t backend, const char * name) {
    if (!json_object_get(devices, name)) {
        ggml_backend_dev_t device = backend ? ggml_backend_get_device(backend) : NULL;
        json_object_set_new(devices, name,
                            json_pack("{s:o, s:i}", "description",
                                      sp_json_text(device ? ggml_backend_dev_description(device) : NULL), "cuda_arch",
                                      sp_device_of(backend).target.cuda_arch));
    }
}

static json_t * describe_graph(const struct sp_computation * computation) {
    struct snapshot snapshot = {.tensors = json_array()};
    json_t *nodes = json_array(), *devices = json_object();
    size_t count = (size_t) ggml_graph_n_nodes(computation->graph);
    for (size_t i = 0; i < count; i++) {
        struct ggml_tensor * node = ggml_graph_nodes(computation->graph)[i];
        bool was_kept = computation->sched && kept.count == count && kept.items[i].node == node;
        json_t * sources = json_array();
        for (size_t j = 0; j < GGML_MAX_SRC; j++) {
            json_array_append_new(sources, add_tensor(&snapshot, was_kept ? kept.items[i].sources[j] : node->src[j]));
        }
        while (json_is_null(json_array_get(sources, json_array_size(sources) - 1))) {
            json_array_remove(sources, json_array_size(sources) - 1);
        }
        ggml_backend_t backend = sp_backend_of(computation, node);
        const char * name = backend ? ggml_backend_name(backend) : "CPU";
        add_device(devices, backend, name);
        json_array_append_new(nodes, json_pack("{s:o, s:o, s:o}", "tensor", add_tensor(&snapshot, node), "sources",
                                               sources, "backend", sp_json_text(name)));
    }
    sp_map_clear(&snapshot.numbers);
    sp_map_clear(&snapshot.places);
    struct sp_strings command = sp_command_line();
    return json_pack("{s:s, s:i, s:o, s:o, s:i, s:o, s:o, s:o}", "format", SP_CAPTURE_FORMAT, "version",
                     SP_CAPTURE_VERSION, "ggml", sp_json_text(sp_linked_ggml_version()), "command",
                     sp_json_texts(&command), "asked_cuda_arch", sp_session()->asked.cuda_arch, "backends", devices,
                     "tensors", snapshot.tensors, "nodes", nodes);
}

// The first process takes the name itself, and each other adds its id. No file is ever overwritten.
static void append(const char * line) {
    static pid_t owner;
    static char * path;
    int flags = O_WRONLY | O_APPEND | O_CLOEXEC | (owner == getpid() ? 0 : O_CREAT | O_EXCL);
    path = path && owner == getpid() ? path : sp_format("%s", sp_session()->capture_path);
    int file = open(path, flags, 0666);
    if (file < 0 && errno == EEXIST) {
        sp_append(&path, ".%d", getpid());
        file = open(path, flags, 0666);
    }
    owner = getpid();
    if (file < 0 || dprintf(file, "%s\n", line) < 0 || close(file) != 0) {
        fprintf(stderr, "shapeproof: error: cannot write %s: %s\n", path, strerror(errno));
        sp_session()->tally->refusals++;
    }
}

static bool is_wanted(uint64_t fingerprint, bool violates) {
    static uint64_t written[2][SP_MAX_CAPTURED_GRAPHS];
    static size_t counts[2];
    fingerprint += (uint64_t) getpid();
    for (size_t i = 0; i < counts[violates]; i++) {
        if (written[violates][i] == fingerprint) {
            return false;
        }
    }
    if (counts[violates] == SP_MAX_CAPTURED_GRAPHS) {
        return false;
    }
    written[violates][counts[violates]++] = fingerprint;
    return true;
}

void sp_capture(const struct sp_computation * computation, uint64_t fingerprint, bool violates) {
    struct sp_session * session = sp_session();
    if (!session->capture_path) {
        return;
    }
    pthread_mutex_lock(&session->lock);
    bool wanted = is_wanted(fingerprint, violates);
    pthread_mutex_unlock(&session->lock);
    if (wanted) {
        json_t * graph = describe_graph(computation);
        char * line = json_dumps(graph, JSON_COMPACT);
        pthread_mutex_lock(&session->lock);
        append(line);
        pthread_mutex_unlock(&session->lock);
        free(line);
        json_decref(graph);
    }
}
