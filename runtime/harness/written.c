// Finds the elements of inputs that are read and were not written.
#include <shapeproof.h>

#include "runtime/harness/expectations.h"

#include <string.h>

// A NaN in each type of float, and far too large for an index.
static const uint8_t poison[] = {0xa5, 0x7f};

static bool only_views(const struct ggml_tensor * node) {
    return node->op == GGML_OP_VIEW || node->op == GGML_OP_RESHAPE || node->op == GGML_OP_PERMUTE ||
           node->op == GGML_OP_TRANSPOSE;
}

// ggml_build_forward_select leaves this flag off the branches that do not run. Older versions have neither, and get 0.
static int32_t flag_of_computed(struct ggml_cgraph * graph) {
    enum { COMPUTE_FLAG = 16 };
    for (int i = 0; i < ggml_graph_n_nodes(graph); i++) {
        if (ggml_graph_node(graph, i)->flags & COMPUTE_FLAG) {
            return COMPUTE_FLAG;
        }
    }
    return 0;
}

// With each input, or view of one, that a node reads. Bytes and blocks have no value that could not have been written.
static void visit_inputs(struct ggml_cgraph * graph, void (*visit)(const struct ggml_tensor * operand)) {
    enum { N_REMEMBERED = 16 }; // each layer reads the same few
    const struct ggml_tensor * visited[N_REMEMBERED] = {0};
    size_t n_visited = 0;
    int32_t computed = flag_of_computed(graph);
    for (int i = 0; i < ggml_graph_n_nodes(graph); i++) {
        const struct ggml_tensor * node = ggml_graph_node(graph, i);
        for (int j = 0; j < GGML_MAX_SRC && !only_views(node) && (node->flags & computed) == computed; j++) {
            const struct ggml_tensor *operand = node->src[j],
                                     *owner = operand && operand->view_src ? operand->view_src : operand;
            bool is_new = owner && owner->op == GGML_OP_NONE && owner->flags & GGML_TENSOR_FLAG_INPUT &&
                          operand->data && (operand == owner || only_views(operand)) &&
                          !ggml_is_quantized(operand->type) && ggml_type_size(operand->type) >= sizeof poison &&
                          !(node->op == GGML_OP_CPY && j == 1);
            for (size_t k = 0; is_new && k < N_REMEMBERED; k++) {
                is_new = visited[k] != operand;
            }
            if (is_new) {
                visited[n_visited++ % N_REMEMBERED] = operand;
                visit(operand);
            }
        }
    }
}

static void fill(const struct ggml_tensor * operand) {
    uint8_t * bytes = operand->data;
    size_t size = ggml_type_size(operand->type);
    for (int i = 0; i < GGML_MAX_DIMS; i++) {
        size = size && operand->ne[i] ? size + (size_t) (operand->ne[i] - 1) * operand->nb[i] : 0;
    }
    memcpy(bytes, poison, size ? sizeof poison : 0);
    for (size_t done = sizeof poison; done < size; done *= 2) {
        memcpy(bytes + done, bytes, done < size - done ? done : size - done);
    }
}

static bool has_poison(const struct ggml_tensor * operand, const uint8_t * row) {
    size_t size = ggml_type_size(operand->type), stride = operand->nb[0];
    for (int64_t i = 0, count = operand->ne[0]; i < count; i++, row += stride) {
        size_t same = 0;
        while (same < size && row[same] == poison[same % sizeof poison]) {
            same++;
        }
        if (same == size) {
            return true;
        }
    }
    return false;
}

static void expect_written(const struct ggml_tensor * operand) {
    const int64_t * ne = operand->ne;
    for (int64_t row = 0; row < ne[1] * ne[2] * ne[3]; row++) {
        size_t offset = (size_t) (row % ne[1]) * operand->nb[1] + (size_t) (row / ne[1] % ne[2]) * operand->nb[2] +
                        (size_t) (row / ne[1] / ne[2]) * operand->nb[3];
        if (has_poison(operand, (const uint8_t *) operand->data + offset)) {
            sp_report_unmet(SP_RULE_UNWRITTEN_INPUT, "a node reads an element of an input that was not written",
                            "input", operand);
            return;
        }
    }
}

void sp_poison_inputs(struct ggml_cgraph * graph) {
    visit_inputs(graph, fill);
}

void sp_expect_inputs_written(struct ggml_cgraph * graph) {
    visit_inputs(graph, expect_written);
}
