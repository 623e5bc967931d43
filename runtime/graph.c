#include "runtime/graph.h"

#include "rules/node.h"
#include "runtime/adapter.h"
#include "runtime/host.h"

enum { MAX_SPOILED = 256 };

// Tensors whose layout is invalid, and views of them. One cause is one finding, so nothing that reads them is checked.
static _Thread_local struct {
    const void * tensors[MAX_SPOILED];
    unsigned count;
} spoiled;

static bool is_spoiled(const struct sp_tensor * tensor) {
    for (unsigned i = 0; i < spoiled.count; i++) {
        if (spoiled.tensors[i] == tensor->origin) {
            return true;
        }
    }
    return false;
}

static void spoil(const struct sp_tensor * tensor) {
    if (spoiled.count < MAX_SPOILED) {
        spoiled.tensors[spoiled.count++] = tensor->origin;
    }
}

_Thread_local const struct sp_tensor * sp_node_in_hand;
static _Thread_local unsigned n_reports;

static void report(const struct sp_violation * violation, void * node) {
    n_reports++;
    sp_node_in_hand = node;
    sp_host_report(violation, (void *) sp_node_in_hand->origin);
    sp_node_in_hand = NULL;
}

static struct sp_check check_for(const struct sp_tensor * tensor) {
    return (struct sp_check) {sp_host_target(), report, (void *) tensor};
}

static bool has_valid_layout(const struct sp_tensor * tensor) {
    struct sp_check check = check_for(tensor);
    if (is_spoiled(tensor)) {
        return false;
    }
    if (!sp_check_layout(&check, tensor)) {
        spoil(tensor);
        return false;
    }
    return true;
}

static void check_node(const struct ggml_tensor * tensor) {
    struct sp_neighbourhood storage;
    const struct sp_tensor * node = sp_read_node(tensor, &storage);
    sp_host_note_node(node->op, tensor);
    bool sources_valid = true;
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        if (node->sources[i]) {
            bool is_leaf = tensor->src[i]->op == GGML_OP_NONE;
            sources_valid &= is_leaf ? has_valid_layout(node->sources[i]) : !is_spoiled(node->sources[i]);
        }
    }
    if (!sources_valid) {
        spoil(node);
    } else if (has_valid_layout(node)) {
        struct sp_check check = check_for(node);
        sp_check_kernels(&check, node);
    }
}

static void check_unless_repeated(const struct ggml_tensor * tensor) {
    uint64_t key = 0, *slot = sp_repeat_slot && !spoiled.count ? sp_repeat_slot(tensor, &key) : NULL;
    unsigned before = n_reports;
    if (!slot || *slot != key) {
        check_node(tensor);
    }
    if (slot && n_reports == before) {
        *slot = key;
    }
}

void sp_graph_check(struct ggml_cgraph * graph, int first, const struct ggml_tensor * root) {
    if (!sp_host_note_graph(first == 0)) {
        return;
    }
    if (first == 0) {
        spoiled.count = 0;
    }
    int count = ggml_graph_n_nodes(graph);
    for (int i = first; i < count; i++) {
        check_unless_repeated(ggml_graph_node(graph, i));
    }
    if (root && root->op == GGML_OP_NONE) {
        check_node(root);
    }
}
