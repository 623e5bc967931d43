#include "runtime/watch/capture.h"

#include "base/output.h"
#include "runtime/capture/write.h"
#include "runtime/settings/capture_format.h"
#include "runtime/watch/makers.h"
#include "runtime/watch/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct kept_node {
    struct ggml_tensor *node, *sources[GGML_MAX_SRC];
};

static _Thread_local struct SP_LIST(struct kept_node) kept;

void sp_capture_keep_sources(struct ggml_cgraph * graph) {
    kept.count = 0;
    for (int i = 0; sp_session()->capture_path && i < ggml_graph_n_nodes(graph); i++) {
        SP_PUSH(&kept, (struct kept_node) {.node = ggml_graph_nodes(graph)[i]});
        memcpy((void *) kept.items[i].sources, (const void *) kept.items[i].node->src, sizeof kept.items[i].sources);
    }
}

// `places` keeps the description of each caller.
static void name_maker(const struct ggml_tensor * tensor, json_t * object, void * places) {
    struct sp_maker maker = sp_maker_of(tensor);
    json_object_set_new(object, "made_by", sp_json_text(maker.function));
    if (maker.caller && sp_map_get(places, (uintptr_t) maker.caller)) {
        json_object_set(object, "made_at", sp_map_get(places, (uintptr_t) maker.caller));
    } else if (maker.caller) {
        char * place = sp_describe_caller(maker.caller, true);
        json_object_set_new(object, "made_at", sp_json_text(place));
        sp_map_put(places, (uintptr_t) maker.caller, json_object_get(object, "made_at"));
        free(place);
    }
}

static json_t * describe_graph(const struct sp_computation * computation) {
    struct sp_map places = {0};
    struct sp_capture_writer writer = {.name_maker = name_maker, .context = &places};
    sp_capture_begin(&writer, sp_session()->asked.cuda_arch);
    size_t count = (size_t) ggml_graph_n_nodes(computation->graph);
    const char * previous = NULL;
    for (size_t i = 0; i < count; i++) {
        struct ggml_tensor * node = ggml_graph_nodes(computation->graph)[i];
        bool was_kept = computation->sched && kept.count == count && kept.items[i].node == node;
        ggml_backend_t backend = sp_backend_of(computation, node);
        const char * name = backend ? ggml_backend_name(backend) : "CPU";
        if (name != previous) {
            ggml_backend_dev_t device = backend ? ggml_backend_get_device(backend) : NULL;
            sp_capture_name_backend(&writer, name, device ? ggml_backend_dev_description(device) : NULL,
                                    sp_device_of(backend).target.cuda_arch);
        }
        previous = name;
        sp_capture_add_node(&writer, node, was_kept ? kept.items[i].sources : node->src, name);
    }
    sp_map_clear(&places);
    struct sp_strings command = sp_command_line();
    json_object_set_new(writer.graph, "command", sp_json_texts(&command));
    return sp_capture_end(&writer);
}

// All processes share the file. Under `run`, the first graph takes the place of an earlier capture.
static void append(const char * line) {
    static int file = -1; // stays open, or a pipe's reader would take the first graph for the last
    struct sp_session * session = sp_session();
    const char * path = session->capture_path;
    struct sp_error error = {0};
    struct stat before, now;
    bool is_stream = sp_output_is_stream(path);
    int folder = is_stream ? -1 : sp_output_lock(path);
    bool is_open = is_stream && file >= 0 && fstat(file, &before) == 0 && stat(path, &now) == 0 &&
                   before.st_ino == now.st_ino && before.st_dev == now.st_dev;
    bool replaces = sp_output_check(SP_CAPTURE_OUTPUT(path), &error) && !is_stream &&
                    atomic_exchange(&session->tally->replaces_capture, false);
    file = replaces || error.message || is_open ? file : sp_output_open(path, &error);
    if (replaces) {
        sp_output_write(SP_CAPTURE_OUTPUT(path), line, strlen(line), &error);
    } else if (!error.message && file >= 0) {
        flock(file, LOCK_EX);
        if (dprintf(file, "%s", line) < 0) {
            sp_fail(&error, "cannot write %s: %s", path, strerror(errno));
        }
        flock(file, LOCK_UN);
        if (!is_stream) {
            close(file);
        }
    }
    if (folder >= 0) {
        close(folder);
    }
    if (error.message) {
        fprintf(stderr, "shapeproof: error: %s\n", error.message);
        session->tally->refusals++;
    }
}

static bool is_wanted(uint64_t digest, bool violates) {
    static uint64_t written[2][SP_MAX_CAPTURED_GRAPHS];
    static size_t counts[2];
    digest += (uint64_t) getpid();
    for (size_t i = 0; i < counts[violates]; i++) {
        if (written[violates][i] == digest) {
            return false;
        }
    }
    if (counts[violates] == SP_MAX_CAPTURED_GRAPHS) {
        return false;
    }
    written[violates][counts[violates]++] = digest;
    return true;
}

void sp_capture(const struct sp_computation * computation, uint64_t digest, bool violates) {
    struct sp_session * session = sp_session();
    if (!session->capture_path) {
        return;
    }
    pthread_mutex_lock(&session->lock);
    bool wanted = is_wanted(digest, violates);
    pthread_mutex_unlock(&session->lock);
    if (wanted) {
        json_t * graph = describe_graph(computation);
        char * line = json_dumps(graph, JSON_COMPACT);
        sp_append(&line, "\n");
        pthread_mutex_lock(&session->lock);
        append(line);
        pthread_mutex_unlock(&session->lock);
        free(line);
        json_decref(graph);
    }
}
