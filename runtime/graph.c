#include "runtime/graph.h"

#include "rules/node.h"
#include "runtime/adapter.h"
#include "runtime/host.h"

#include <shapeproof.h>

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

static void add_rule(const struct sp_violation * violation, void * sum) {
    *(uintptr_t *) sum +=
        sp_violation_effect(violation) == SP_EFFECT_FALLS_BACK ? 0 : (uintptr_t) sp_violation_id(violation);
}

static void require_certain_rules(const struct sp_tensor * node) {
    struct sp_target targets[] = {*sp_host_target(), *sp_host_target()};
    uintptr_t broken[2] = {0};
    targets[1].missing ^= targets[1].uncertain;
    for (size_t i = 0; i < 2; i++) {
        sp_check_operation(&(struct sp_check) {&targets[i], add_rule, &broken[i]}, node);
    }
    if (broken[0] != broken[1]) {
        sp_undecided("a rule for this node has changed in ggml, and this tree's kernel is like neither the old one nor "
                     "the new; give its date with --as-of");
    }
}

static void check_node(const struct ggml_tensor * tensor) {
    struct sp_neighbourhood storage;
    const struct sp_tensor * node = sp_read_node(tensor, &storage);
    sp_host_note_node(node->op, tensor);
    for (int i = 0; i < GGML_MAX_SRC; i++) {
        if (tensor->src[i] && i >= SP_MAX_SOURCES) {
            sp_undecided("a node has more operands than the rules can read");
        }
        if (tensor->src[i] && tensor->src[i]->op == GGML_OP_NONE) {
            struct sp_check check = check_for(node->sources[i]);
            sp_check_layout(&check, node->sources[i]);
        }
    }
    struct sp_check check = check_for(node);
    if (check.target->uncertain) {
        require_certain_rules(node);
    }
    sp_check_operation(&check, node);
}

static void check_unless_repeated(const struct ggml_tensor * tensor) {
    uint64_t key = 0, *slot = sp_repeat_slot ? sp_repeat_slot(tensor, &key) : NULL;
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

    int count = ggml_graph_n_nodes(graph);
    for (int i = first; i < count; i++) {
        check_unless_repeated(ggml_graph_node(graph, i));
    }
    if (root && root->op == GGML_OP_NONE) {
        check_node(root);
    }
}
