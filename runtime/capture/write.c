#include "runtime/capture/write.h"

#include "runtime/settings/capture_format.h"
#include "runtime/settings/target.h"

#include <ggml-backend.h>

#include <string.h>

// A harness may link ggml.c alone, and then has no buffers.
#pragma weak ggml_backend_buffer_get_usage

static const char * usage_of(const struct ggml_tensor * tensor) {
    if (!tensor->buffer) {
        return NULL;
    }
    enum ggml_backend_buffer_usage usage = ggml_backend_buffer_get_usage(tensor->buffer);
    return usage == GGML_BACKEND_BUFFER_USAGE_COMPUTE   ? "compute"
           : usage == GGML_BACKEND_BUFFER_USAGE_WEIGHTS ? "weights"
                                                        : "any";
}

static json_t * four(const void * numbers) {
    const json_int_t * n = numbers;
    return json_pack("[IIII]", n[0], n[1], n[2], n[3]);
}

// Adds the tensor if it is new, and returns its index. A custom operation's parameters are addresses, and stay out.
static json_t * add_tensor(struct sp_capture_writer * writer, const struct ggml_tensor * t) {
    if (t && !sp_map_get(&writer->numbers, (uintptr_t) t)) {
        json_t *parent = add_tensor(writer, t->view_src), *params = json_array();
        for (size_t i = 0; i < SP_OP_PARAMS; i++) {
            json_array_append_new(params, json_integer(strstr(ggml_op_name(t->op), "CUSTOM") ? 0 : t->op_params[i]));
        }
        json_t * object = json_pack(
            "{s:o, s:s, s:{s:s, s:I, s:I, s:b}, s:o, s:o, s:o, s:i, s:o, s:I, s:s?, s:n, s:n}", "name",
            sp_json_text(t->name), "op", ggml_op_name(t->op), "type", "name", ggml_type_name(t->type), "size",
            (json_int_t) ggml_type_size(t->type), "block", (json_int_t) ggml_blck_size(t->type), "quantized",
            ggml_is_quantized(t->type), "ne", four(t->ne), "nb", four(t->nb), "op_params", params, "flags", t->flags,
            "parent", parent, "offset", (json_int_t) t->view_offs, "buffer", usage_of(t), "made_by", "made_at");
        if (writer->name_maker) {
            writer->name_maker(t, object, writer->context);
        }
        json_t * tensors = json_object_get(writer->graph, "tensors");
        json_array_append_new(tensors, object);
        sp_map_put(&writer->numbers, (uintptr_t) t, (void *) json_array_size(tensors));
    }
    return t ? json_integer((json_int_t) sp_map_get(&writer->numbers, (uintptr_t) t) - 1) : json_null();
}

void sp_capture_begin(struct sp_capture_writer * writer, int asked_cuda_arch) {
    writer->graph = json_pack("{s:s, s:i, s:o, s:[], s:i, s:{}, s:[], s:[]}", "format", SP_CAPTURE_FORMAT, "version",
                              SP_CAPTURE_VERSION, "ggml", sp_json_text(sp_linked_ggml_version()), "command",
                              "asked_cuda_arch", asked_cuda_arch, "backends", "tensors", "nodes");
}

void sp_capture_name_backend(struct sp_capture_writer * writer, const char * name, const char * description,
                             int cuda_arch) {
    json_object_set_new(json_object_get(writer->graph, "backends"), name,
                        json_pack("{s:o, s:i}", "description", sp_json_text(description), "cuda_arch", cuda_arch));
}

void sp_capture_add_node(struct sp_capture_writer * writer, const struct ggml_tensor * node,
                         struct ggml_tensor * const * sources, const char * backend) {
    json_t * indices = json_array();
    for (size_t i = 0; i < GGML_MAX_SRC; i++) {
        json_array_append_new(indices, add_tensor(writer, sources[i]));
    }
    while (json_is_null(json_array_get(indices, json_array_size(indices) - 1))) {
        json_array_remove(indices, json_array_size(indices) - 1);
    }
    if (!json_object_get(json_object_get(writer->graph, "backends"), backend)) {
        sp_capture_name_backend(writer, backend, NULL, 0);
    }
    json_array_append_new(json_object_get(writer->graph, "nodes"),
                          json_pack("{s:o, s:o, s:o}", "tensor", add_tensor(writer, node), "sources", indices,
                                    "backend", sp_json_text(backend)));
}

json_t * sp_capture_end(struct sp_capture_writer * writer) {
    json_t * graph = writer->graph;
    sp_map_clear(&writer->numbers);
    writer->graph = NULL;
    return graph;
}
