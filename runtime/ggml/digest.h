// A 64-bit digest of all that a built-in rule can read of a node. In a traced program it has each number's term too, so
// that nodes with one digest take one path through the rules, and it is 0 where a term has no formula.
#pragma once

#include <ggml.h>
#include <string.h>

#ifdef SP_TRACED
uint64_t sp_trace_digest(uint64_t key, const void * address, size_t size);
#define sp_digest_more sp_trace_digest
#else
static inline uint64_t sp_mix(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128) (a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD1B54A32D192ED03U);
    return (uint64_t) product ^ (uint64_t) (product >> 64);
}

// `size` is 64, or at most 8.
static inline uint64_t sp_digest_more(uint64_t key, const void * address, size_t size) {
    uint64_t w[8] = {0};
    memcpy(w, address, size);
    return size < sizeof w
               ? sp_mix(key, w[0])
               : sp_mix(sp_mix(key ^ w[0], w[1]) + 3 * sp_mix(w[2], w[3]), sp_mix(w[4], w[5]) + 5 * sp_mix(w[6], w[7]));
}
#endif

// `role` tells apart the tensors of one node.
static inline uint64_t sp_digest_layout(uint64_t key, const struct ggml_tensor * tensor, unsigned role) {
    _Static_assert(offsetof(struct ggml_tensor, nb) == offsetof(struct ggml_tensor, ne) + sizeof tensor->ne,
                   "ne and nb are adjacent");
    const uint64_t kind = (uint64_t) role << 48 | (uint64_t) tensor->type << 24 | tensor->op;
    return sp_digest_more(sp_digest_more(key, &kind, sizeof kind), tensor->ne, sizeof tensor->ne + sizeof tensor->nb);
}

static inline uint64_t sp_digest_operand(uint64_t key, const struct ggml_tensor * tensor, unsigned index,
                                         const struct ggml_tensor * node) {
    const struct ggml_tensor * parent = tensor->view_src;
    key = sp_digest_layout(key, tensor, 4 * index + (parent ? 2 : 0) + ((parent ? parent : tensor) == node->view_src));
    if (parent) {
        key = sp_digest_more(key, &tensor->view_offs, sizeof tensor->view_offs);
        key = sp_digest_layout(sp_digest_more(key, (const void *) &tensor->buffer, sizeof(void *)), parent, 0);
    }
    return key;
}

static inline uint64_t sp_digest_node(const struct ggml_tensor * node) {
    _Static_assert(sizeof node->op_params == 64, "they are one block");
    uint64_t key = sp_digest_more(sp_digest_operand(1, node, 0, node), node->op_params, sizeof node->op_params);
    for (unsigned i = 0; i < GGML_MAX_SRC; i++) {
        key = node->src[i] ? sp_digest_operand(key, node->src[i], i + 1, node) : key;
    }
    return key;
}
