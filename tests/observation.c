#include "tests/observation.h"

#include "runtime/ggml/adapter.h"

enum { FIRST_TENSOR = 4 };

static const struct sp_tensor * tensor_at(const struct sp_tensor * node, int index) {
    return index ? node->sources[index - 1] : node;
}

static const struct sp_tensor * root_of(const struct sp_tensor * tensor) {
    return tensor && tensor->parent ? tensor->parent : tensor;
}

static json_t * write_tensor(const struct sp_tensor * node, int index) {
    const struct sp_tensor * t = tensor_at(node, index);
    if (!t) {
        return json_null();
    }
    json_t * row = json_pack("[s[IIII]i]", t->type.name, t->ne[0], t->ne[1], t->ne[2], t->ne[3], t->in_compute_buffer);
    int root = SP_MAX_SOURCES;
    while (root_of(tensor_at(node, root)) != root_of(t)) {
        root--;
    }
    if (t->parent) {
        json_t * more = json_pack("[[IIII]IIi]", t->nb[0], t->nb[1], t->nb[2], t->nb[3], t->offset,
                                  sp_tensor_elements(t->parent), root);
        json_array_extend(row, more);
        json_decref(more);
    }
    return row;
}

json_t * observation_write(size_t number, const char * outcome, const struct sp_tensor * node) {
    json_t *params = json_array(), *row = json_pack("[Isso]", (json_int_t) number, outcome, node->op, params);
    int n_params = SP_OP_PARAMS, n_sources = SP_MAX_SOURCES;
    while (n_params && !node->op_params[n_params - 1]) {
        n_params--;
    }
    while (n_sources && !node->sources[n_sources - 1]) {
        n_sources--;
    }
    for (int i = 0; i < n_params; i++) {
        json_array_append_new(params, json_integer(node->op_params[i]));
    }
    for (int i = 0; i <= n_sources; i++) {
        json_array_append_new(row, write_tensor(node, i));
    }
    return row;
}

static void lay_out(struct sp_tensor * tensor, struct sp_type type, const char * op) {
    tensor->name = "";
    tensor->op = op;
    tensor->type = type;
    tensor->origin = tensor;
    for (int i = 0; i < SP_DIMS; i++) {
        tensor->nb[i] = i == 0   ? type.size
                        : i == 1 ? sp_row_size(type, tensor->ne[0])
                                 : tensor->nb[i - 1] * (uint64_t) tensor->ne[i - 1];
    }
}

static bool read_tensor(json_t * row, struct observation * observation, size_t index) {
    struct sp_tensor *t = &observation->tensors[index], *root = &observation->roots[index];
    const char * name = NULL;
    int is_compute = 0, shared = 0, type = 0;
    if (json_unpack(row, "[s[IIII]i]", &name, &t->ne[0], &t->ne[1], &t->ne[2], &t->ne[3], &is_compute) != 0) {
        return false;
    }
    while (type < GGML_TYPE_COUNT && !sp_equal(ggml_type_name((enum ggml_type) type), name)) {
        type++;
    }
    if (type == GGML_TYPE_COUNT) {
        return false;
    }
    lay_out(t, sp_read_type((enum ggml_type) type), "NONE");
    t->in_compute_buffer = is_compute;
    *root = (struct sp_tensor) {.ne = {1, 1, 1, 1}};
    json_t * ignored = NULL;
    if (json_unpack(row, "[ooo[IIII]IIi]", &ignored, &ignored, &ignored, &t->nb[0], &t->nb[1], &t->nb[2], &t->nb[3],
                    &t->offset, &root->ne[0], &shared) == 0) {
        lay_out(root, t->type, "NONE");
        root->origin = &observation->tensors[shared];
        t->parent = root;
    }
    return true;
}

bool observation_read(json_t * row, struct observation * observation) {
    *observation = (struct observation) {0};
    const char * op = NULL;
    json_t * params = NULL;
    size_t count = json_array_size(row) - FIRST_TENSOR;
    bool valid = json_unpack(row, "[Isso]", &observation->number, &observation->outcome, &op, &params) == 0 &&
                 count <= 1 + SP_MAX_SOURCES;
    for (size_t i = 0; valid && i < count; i++) {
        json_t * tensor = json_array_get(row, FIRST_TENSOR + i);
        valid = (i && json_is_null(tensor)) || read_tensor(tensor, observation, i);
        if (i && !json_is_null(tensor)) {
            observation->tensors[0].sources[i - 1] = &observation->tensors[i];
        }
    }
    for (size_t i = 0; i < SP_OP_PARAMS; i++) {
        observation->op_params[i] = (int32_t) json_integer_value(json_array_get(params, i));
    }
    observation->tensors[0].op = op;
    observation->tensors[0].op_params = observation->op_params;
    return valid;
}
