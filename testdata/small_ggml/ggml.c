// Just enough of ggml's interface to stand in for a ggml that is built from source.
#include <ggml.h>

#include <stdlib.h>

enum { MAX_NODES = 8 };

struct ggml_context {
    size_t used;
};

struct ggml_cgraph {
    int n_nodes;
    struct ggml_tensor * nodes[MAX_NODES];
};

struct ggml_context * ggml_init(struct ggml_init_params params) {
    (void) params;
    return calloc(1, sizeof(struct ggml_context));
}

void ggml_free(struct ggml_context * ctx) {
    free(ctx);
}

struct ggml_tensor * ggml_new_tensor_2d(struct ggml_context * ctx, enum ggml_type type, int64_t ne0, int64_t ne1) {
    size_t row = sizeof(float) * (size_t) ne0, all = row * (size_t) ne1;
    struct ggml_tensor * tensor = malloc(sizeof *tensor);
    *tensor = (struct ggml_tensor) {.type = type, .ne = {ne0, ne1, 1, 1}, .nb = {sizeof(float), row, all, all}};
    ctx->used += sizeof *tensor;
    return tensor;
}

struct ggml_tensor * ggml_mul_mat(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b) {
    // The second test is one that no contract knows.
    if (a->ne[0] != b->ne[0] || a->ne[0] == 7001) {
        abort();
    }
    struct ggml_tensor * result = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, a->ne[1], b->ne[1]);
    result->op = GGML_OP_MUL_MAT;
    result->src[0] = a;
    result->src[1] = b;
    return result;
}

struct ggml_cgraph * ggml_new_graph(struct ggml_context * ctx) {
    (void) ctx;
    return calloc(1, sizeof(struct ggml_cgraph));
}

void ggml_build_forward_expand(struct ggml_cgraph * cgraph, struct ggml_tensor * tensor) {
    cgraph->nodes[cgraph->n_nodes++] = tensor;
}

int ggml_graph_n_nodes(struct ggml_cgraph * cgraph) {
    return cgraph->n_nodes;
}

struct ggml_tensor * ggml_graph_node(struct ggml_cgraph * cgraph, int i) {
    return cgraph->nodes[i];
}

const char * ggml_op_name(enum ggml_op op) {
    return op == GGML_OP_MUL_MAT ? "MUL_MAT" : op == GGML_OP_CONCAT ? "CONCAT" : "NONE";
}

const char * ggml_type_name(enum ggml_type type) {
    return type == GGML_TYPE_F32 ? "f32" : "q8_0";
}

size_t ggml_type_size(enum ggml_type type) {
    (void) type;
    return sizeof(float);
}

int64_t ggml_blck_size(enum ggml_type type) {
    (void) type;
    return 1;
}

bool ggml_is_quantized(enum ggml_type type) {
    return type != GGML_TYPE_F32;
}

size_t ggml_tensor_overhead(void) {
    return sizeof(struct ggml_tensor);
}

size_t ggml_used_mem(const struct ggml_context * ctx) {
    return ctx->used;
}

size_t ggml_get_mem_size(const struct ggml_context * ctx) {
    (void) ctx;
    return SIZE_MAX / 2;
}

void * ggml_get_mem_buffer(const struct ggml_context * ctx) {
    (void) ctx;
    return NULL;
}

bool ggml_get_no_alloc(struct ggml_context * ctx) {
    (void) ctx;
    return true;
}
