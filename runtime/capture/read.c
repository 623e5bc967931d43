#include "runtime/capture/read.h"

#include "base/file.h"
#include "base/json.h"
#include "runtime/settings/capture_format.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OUTPUT_FLAG = 2, PARAMETER_FLAG = 4, MAX_BLOCK = 1 << 20 };

// Points `*tensor` at one of the first `count`, or at none for null.
static bool read_reference(const json_t * index, struct sp_captured_tensor * tensors, size_t count,
                           const struct sp_tensor ** tensor) {
    bool names_one = json_is_integer(index) && (size_t) json_integer_value(index) < count;
    *tensor = names_one ? &tensors[json_integer_value(index)].tensor : NULL;
    return names_one || json_is_null(index);
}

// Each of these returns what is wrong, or NULL.
static const char * read_tensor(json_t * object, struct sp_captured_tensor * tensors, size_t index) {
    struct sp_captured_tensor * captured = &tensors[index];
    struct sp_tensor * t = &captured->tensor;
    json_int_t size = 0, block = 0, offset = 0, ne[SP_DIMS], nb[SP_DIMS];
    json_t *params = NULL, *parent = NULL, *buffer = NULL, *made_at = NULL;
    int quantized = 0, flags = 0;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0,
                       "{s:s, s:s, s:{s:s, s:I, s:I, s:b}, s:[IIII!], s:[IIII!], s:o, s:i, s:o, s:I, s?o, s?o}", "name",
                       &t->name, "op", &t->op, "type", "name", &t->type.name, "size", &size, "block", &block,
                       "quantized", &quantized, "ne", &ne[0], &ne[1], &ne[2], &ne[3], "nb", &nb[0], &nb[1], &nb[2],
                       &nb[3], "op_params", &params, "flags", &flags, "parent", &parent, "offset", &offset, "buffer",
                       &buffer, "made_at", &made_at) != 0) {
        return sp_format("%s", problem.text);
    }
    if (size < 1 || size > MAX_BLOCK || block < 1 || block > MAX_BLOCK) {
        return "its type has an impossible size or block";
    }
    if (!read_reference(parent, tensors, index, &t->parent)) {
        return "its parent is no earlier tensor";
    }
    for (size_t i = 0; i < SP_OP_PARAMS; i++) {
        if (!json_is_integer(json_array_get(params, i))) {
            return "op_params is not 16 integers";
        }
        captured->op_params[i] = (int32_t) json_integer_value(json_array_get(params, i));
    }
    memcpy(t->ne, ne, sizeof ne);
    memcpy(t->nb, nb, sizeof nb);
    t->type = (struct sp_type) {t->type.name, (uint64_t) size, block, quantized};
    t->offset = (uint64_t) offset;
    t->op_params = captured->op_params;
    t->is_parameter = flags & PARAMETER_FLAG;
    t->in_compute_buffer = json_is_string(buffer) ? sp_equal(json_string_value(buffer), "compute")
                                                  : !sp_tensor_has_op(t->parent ? t->parent : t, "NONE");
    t->origin = captured;
    captured->is_output = flags & OUTPUT_FLAG;
    captured->made_at = json_string_value(made_at);
    return NULL;
}

static const char * read_node(json_t * object, const json_t * backends, struct sp_captured_tensor * tensors,
                              size_t count, struct sp_captured_graph * graph) {
    struct sp_captured_node node = {0};
    int cuda_arch = 0;
    json_t *index = NULL, *sources = NULL;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{s:o, s:o, s:s}", "tensor", &index, "sources", &sources, "backend",
                       &node.backend) != 0 ||
        json_unpack_ex(json_object_get(backends, node.backend), &problem, 0, "{s:i}", "cuda_arch", &cuda_arch) != 0) {
        return sp_format("%s", problem.text);
    }
    node.devices[SP_BACKEND_cuda] =
        cuda_arch ? cuda_arch : (int) json_integer_value(json_object_get(graph->object, "asked_cuda_arch"));
    enum sp_backend_id backend = sp_backend_find(node.backend);
    if (backend < SP_N_BACKENDS && !node.devices[backend]) {
        node.devices[backend] = SP_SOME_DEVICE;
    }
    bool valid = read_reference(index, tensors, count, &node.tensor) && node.tensor && json_is_array(sources) &&
                 json_array_size(sources) <= SP_MAX_SOURCES;
    for (size_t i = 0; valid && i < json_array_size(sources); i++) {
        valid = read_reference(json_array_get(sources, i), tensors, count,
                               &tensors[json_integer_value(index)].tensor.sources[i]);
    }
    SP_PUSH(&graph->nodes, node);
    return valid ? NULL : "it names a tensor that is not there";
}

static const char * join_changes(const json_t * names) {
    char * text = json_is_array(names) ? sp_format("%s", "") : NULL;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char * name = json_string_value(json_array_get(names, i));
        sp_append(&text, "%s,", name ? name : "");
    }
    return text;
}

const char * sp_capture_parse(json_t * object, struct sp_captured_graph * graph) {
    *graph = (struct sp_captured_graph) {.object = object};
    const char * format = json_string_value(json_object_get(object, "format"));
    json_int_t version = json_integer_value(json_object_get(object, "version"));
    if (!format || !sp_equal(format, SP_CAPTURE_FORMAT)) {
        return "it is no C or C++ source, and no graph from `shapeproof run --capture`";
    }
    if (!json_is_integer(json_object_get(object, "version"))) {
        return "its version is not an integer";
    }
    if (version != SP_CAPTURE_VERSION) {
        return sp_format("version %lld is not known; this shapeproof reads version %d", version, SP_CAPTURE_VERSION);
    }
    const json_t *list = json_object_get(object, "tensors"), *nodes = json_object_get(object, "nodes");
    struct sp_captured_tensor * tensors = sp_allocate(json_array_size(list), sizeof *tensors);
    graph->tensors = tensors;
    graph->n_tensors = json_array_size(list);
    graph->changes = join_changes(json_object_get(object, "changes"));
    graph->point = json_string_value(json_object_get(json_object_get(object, "witness"), "point"));
    graph->ggml_version = json_string_value(json_object_get(object, "ggml"));

    for (size_t i = 0; i < json_array_size(list); i++) {
        const char * problem = read_tensor(json_array_get(list, i), tensors, i);
        if (problem) {
            return sp_format("tensor %zu: %s", i, problem);
        }
    }
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const char * problem = read_node(json_array_get(nodes, i), json_object_get(object, "backends"), tensors,
                                         json_array_size(list), graph);
        if (problem) {
            return sp_format("node %zu: %s", i, problem);
        }
    }
    return json_is_array(nodes) ? NULL : "it has no list of nodes";
}

bool sp_capture_read(const char * path, struct sp_captured_graphs * graphs, struct sp_error * error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > SP_MAX_CAPTURE_BYTES) {
        return sp_fail(error, "%s is larger than %d bytes", path, SP_MAX_CAPTURE_BYTES);
    }
    size_t size = 0, before = graphs->count;
    char * text = sp_file_read(path, &size);
    if (!text) {
        return sp_fail(error, "cannot read %s: %s", path, strerror(errno));
    }
    // One value after another, so a file that was pretty-printed reads the same.
    for (size_t at = sp_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
         (at += strspn(text + at, " \t\r\n")) < size;) {
        json_error_t problem = {0};
        json_t * object = text[at] == '{' ? json_loadb(text + at, size - at,
                                                       JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &problem)
                                          : json_object();
        struct sp_captured_graph graph = {0};
        const char * fault = object ? sp_capture_parse(object, &graph) : problem.text;
        if (fault) {
            free(text);
            sp_capture_free(&graph);
            return sp_fail(error, "%s, graph %zu: %s", path, graphs->count - before + 1, fault);
        }
        SP_PUSH(graphs, graph);
        at += (size_t) problem.position;
    }
    free(text);
    return graphs->count > before || sp_fail(error, "%s is empty", path);
}

void sp_capture_free(struct sp_captured_graph * graph) {
    json_decref(graph->object);
    free(graph->tensors);
    free(graph->nodes.items);
    free((void *) graph->changes);
}

static void read_stored(struct sp_graph * base, struct sp_visit * visit) {
    struct sp_stored_graph * graph = (struct sp_stored_graph *) base;
    const struct sp_captured_node * node = &graph->captured->nodes.items[visit->index];
    if (!visit->index || memcmp(node->devices, node[-1].devices, sizeof node->devices) != 0) {
        struct sp_target_facts facts = {.version = graph->captured->ggml_version, .changes = graph->captured->changes};
        memcpy(facts.devices, node->devices, sizeof facts.devices);
        struct sp_target target = sp_target_make(&graph->options, &facts);
        target.project_rules = graph->target.project_rules;
        graph->target = target;
    }
    visit->node = node->tensor;
    visit->check.target = &graph->target;
}

struct sp_stored_graph sp_stored_graph(const struct sp_captured_graph * captured,
                                       const struct sp_target_options * options, const struct sp_target * project) {
    return (struct sp_stored_graph) {{0, captured->nodes.count, true, read_stored, NULL}, captured, *options, *project};
}
