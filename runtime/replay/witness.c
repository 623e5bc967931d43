// The host of a harness that shapeproof builds to capture one point. It writes the graph as far as the first node that
// breaks the wanted rule, or with no such rule, each graph.
#include "runtime/capture/write.h"
#include "runtime/harness/host.h"
#include "runtime/replay/point.h"
#include "runtime/settings/capture_format.h"
#include "runtime/settings/native.h"
#include "runtime/settings/tally.h"
#include "runtime/settings/target.h"

#include <fcntl.h>
#include <unistd.h>

static struct sp_target target;
static _Thread_local struct sp_capture_writer writer;

static void write_graph(const char * rule) {
    json_t *graph = sp_capture_end(&writer), *changes = json_array();
    for (int i = 0; i < SP_N_CHANGES; i++) {
        if (sp_target_has(&target, (enum sp_change) i)) {
            json_array_append_new(changes, json_string(sp_changes[i].name));
        }
    }
    json_object_set_new(graph, "changes", changes);
    json_object_set_new(
        graph, "witness",
        json_pack("{s:o, s:o}", "point", sp_json_text(getenv(SP_POINT_VARIABLE)), "rule", sp_json_text(rule)));
    const char * path = getenv(SP_CAPTURE_VARIABLE);
    // A harness that confines itself lets O_NOCTTY through.
    FILE * file = path ? fdopen(open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666), "a") : NULL;
    if (!file || json_dumpf(graph, file, JSON_COMPACT) != 0 || fputc('\n', file) == EOF || fclose(file) != 0) {
        _exit(SP_EXIT_NOT_WRITTEN);
    }
    json_decref(graph);
}

static void finish_graph(void) {
    static _Atomic int n_written;
    if (json_array_size(json_object_get(writer.graph, "nodes")) && !getenv(SP_WANTED_RULE_VARIABLE) &&
        n_written++ < SP_MAX_CAPTURED_GRAPHS) {
        write_graph(NULL);
    }
    json_decref(sp_capture_end(&writer));
}

__attribute__((constructor(101))) static void start(void) {
    target = sp_target_of_process();
    atexit(finish_graph);
}

void sp_point_was_asked_for(void) {}

const struct sp_target * sp_host_target(void) {
    return &target;
}

bool sp_host_note_graph(bool is_new) {
    if (is_new || !writer.graph) {
        finish_graph();
        sp_capture_begin(&writer, target.cuda_arch);
    }
    return true;
}

void sp_host_note_node(const char * op, const void * node, uint64_t digest) {
    (void) digest;
    (void) op;
    sp_capture_add_node(&writer, node, ((const struct ggml_tensor *) node)->src, "CPU");
}

void sp_host_report(const struct sp_violation * violation, const struct sp_tensor * culprit) {
    (void) culprit;
    const char * wanted = getenv(SP_WANTED_RULE_VARIABLE);
    if (wanted && sp_equal(wanted, sp_violation_id(violation))) {
        write_graph(wanted);
        _exit(EXIT_SUCCESS);
    }
}
