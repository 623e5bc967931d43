// Layers and graphs repeat their nodes. One with the same values and terms as a node that passed takes the same path
// through the rules, and the region already has that path's constraints.
#include "analyzer/trace/api.h"
#include "runtime/graph.h"
#include "runtime/host.h"

enum { N_REMEMBERED = 1 << 11 };

static _Thread_local uint64_t passed[N_REMEMBERED];

static uint64_t add_layout(uint64_t key, const struct ggml_tensor * t) {
    _Static_assert(offsetof(struct ggml_tensor, ne) < offsetof(struct ggml_tensor, flags), "they lie in one run");
    key = sp_trace_digest(key, &t->type, sizeof t->type);
    key = sp_trace_digest(key, t->ne, (size_t) ((const char *) (&t->flags + 1) - (const char *) t->ne));
    return sp_trace_digest(key, &t->view_offs, sizeof t->view_offs);
}

static uint64_t add_operand(uint64_t key, const struct ggml_tensor * t, const struct ggml_tensor * node) {
    const struct ggml_tensor *owner = t->view_src ? t->view_src : t, *own = node->view_src ? node->view_src : node;
    const bool kinship[] = {t->view_src != NULL, owner == own};
    key = add_layout(sp_trace_digest(key, kinship, sizeof kinship), t);
    return t->view_src ? add_layout(key, t->view_src) : key;
}

uint64_t * sp_repeat_slot(const struct ggml_tensor * node, uint64_t * found) {
    uint64_t key = sp_host_target()->project_rules ? 0 : add_operand(1, node, node);
    for (int i = 0; key && i < GGML_MAX_SRC; i++) {
        key = node->src[i] ? add_operand(sp_trace_digest(key, &i, sizeof i), node->src[i], node) : key;
    }
    *found = key;
    return key ? &passed[key % N_REMEMBERED] : NULL;
}
