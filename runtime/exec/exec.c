#include "runtime/exec/exec.h"

#include "runtime/capture/write.h"
#include "runtime/exec/against.h"
#include "runtime/exec/ggml_library.h"
#include "runtime/exec/report.h"

#define EXPORT __attribute__((visibility("default")))

struct session {
    const struct sp_exec_options * options;
    struct SP_LIST(struct sp_execution) executions;
    struct sp_gpu gpu;
    struct sp_error error;
};

struct sp_exec_result sp_exec_refuse(const char * message, const struct sp_exec_options * options) {
    struct sp_exec_result result = {.verdict = SP_EXEC_ERROR};
    snprintf(result.error, sizeof result.error, "%s", message);
    if (options->report && options->json) {
        sp_print_json(&result, NULL, json_array(), options->report);
    }
    return result;
}

static bool fail_in(struct session * session, size_t number, struct sp_error * cause) {
    sp_fail(&session->error, "graph %zu: %s", number, cause->message);
    free(cause->message);
    return false;
}

static bool plan_all(struct session * session, const struct sp_captured_graphs * graphs) {
    size_t wanted = session->options->graph, n_nodes = 0;
    if (wanted > graphs->count) {
        return sp_fail(&session->error, "there is no graph %zu: the capture has %zu", wanted, graphs->count);
    }
    for (size_t i = wanted ? wanted - 1 : 0; i < (wanted ? wanted : graphs->count); i++) {
        struct sp_execution execution;
        struct sp_error cause = {0};
        bool planned = sp_execution_plan(&graphs->items[i], session->options, &execution, &cause);
        execution.number = i + 1;
        SP_PUSH(&session->executions, execution);
        if (!planned) {
            return fail_in(session, i + 1, &cause);
        }
        n_nodes += graphs->items[i].nodes.count;
    }
    return n_nodes || sp_fail(&session->error, "there is no node, so there is nothing to run");
}

static bool open_devices(struct session * session, bool against_ggml) {
    return sp_ggml_open(&session->error) &&
           (!against_ggml || sp_against_ggml_cuda(session->executions.items, session->executions.count,
                                                  session->options->seed, 1, &session->error)) &&
           (sp_gpu_open(&session->gpu) || sp_fail(&session->error, "%s", session->gpu.error.message));
}

static bool run(struct session * session, struct sp_execution * execution) {
    const struct sp_exec_options * options = session->options;
    struct sp_gpu * gpu = options->dry_run ? NULL : &session->gpu;
    struct sp_error cause = {0};

    bool ran = sp_execution_run(execution, options, gpu, &cause);
    if (gpu) {
        sp_gpu_unload(gpu);
    }
    return ran || fail_in(session, execution->number, &cause);
}

struct sp_exec_result sp_exec_graphs(const struct sp_captured_graphs * graphs, const struct sp_exec_options * options,
                                     bool against_ggml) {
    struct session session = {.options = options};
    struct sp_exec_result result = {0};
    json_t * described = json_array();
    bool works = plan_all(&session, graphs) && (options->dry_run || open_devices(&session, against_ggml));
    for (size_t i = 0; i < session.executions.count; i++) {
        struct sp_execution * execution = &session.executions.items[i];
        works = works && run(&session, execution);
        if (works) {
            sp_execution_count(execution, &result);
        }
        if (works && options->report) {
            options->json ? (void) json_array_append_new(described, sp_describe_execution(execution))
                          : sp_print_execution(execution, options->dry_run, options->report);
        }
        sp_execution_free(execution);
    }
    const char * card = options->dry_run ? NULL : session.gpu.name;
    if (!works) {
        result = sp_exec_refuse(session.error.message, options);
    } else if (options->report) {
        options->json ? sp_print_json(&result, card, json_incref(described), options->report)
                      : sp_print_verdict(&result, card, options->report);
    }
    json_decref(described);
    sp_gpu_close(&session.gpu);
    free(session.executions.items);
    free(session.gpu.error.message);
    free(session.error.message);
    return result;
}

struct sp_exec_result sp_exec_capture(const char * path, const struct sp_exec_options * options, bool against_ggml) {
    struct sp_captured_graphs graphs = {0};
    struct sp_error error = {0};
    struct sp_exec_result result = sp_capture_read(path, &graphs, &error)
                                       ? sp_exec_graphs(&graphs, options, against_ggml)
                                       : sp_exec_refuse(error.message, options);
    for (size_t i = 0; i < graphs.count; i++) {
        sp_capture_free(&graphs.items[i]);
    }
    free(graphs.items);
    free(error.message);
    return result;
}

bool sp_capture_of(struct ggml_cgraph * graph, struct sp_captured_graph * captured, struct sp_error * error) {
    *captured = (struct sp_captured_graph) {0};
    if (!sp_ggml_open(error)) {
        return false;
    }
    struct sp_capture_writer writer = {0};
    sp_capture_begin(&writer, 0);
    for (int i = 0; i < ggml_graph_n_nodes(graph); i++) {
        sp_capture_add_node(&writer, ggml_graph_node(graph, i), ggml_graph_node(graph, i)->src, "CPU");
    }
    const char * problem = sp_capture_parse(sp_capture_end(&writer), captured);
    return !problem || sp_fail(error, "%s", problem);
}

EXPORT struct sp_exec_result sp_exec_file(const char * path, const struct sp_exec_options * options) {
    return sp_exec_capture(path, options, false);
}

EXPORT struct sp_exec_result sp_exec_graph(struct ggml_cgraph * graph, const struct sp_exec_options * options) {
    struct sp_captured_graph captured;
    struct sp_error error = {0};
    struct sp_exec_result result = sp_capture_of(graph, &captured, &error)
                                       ? sp_exec_graphs(&(struct sp_captured_graphs) {&captured, 1, 1}, options, false)
                                       : sp_exec_refuse(error.message, options);
    sp_capture_free(&captured);
    free(error.message);
    return result;
}
