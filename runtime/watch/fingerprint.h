// A 64-bit digest of all that a rule can read of a node, names aside.
#pragma once

#include <ggml.h>

#include <string.h>

static inline uint64_t sp_mix(uint64_t a, uint64_t b) {
    unsigned __int128 product = (unsigned __int128) (a ^ 0x9E3779B97F4A7C15U) * (b ^ 0xD1B54A32D192ED03U);
    return (uint64_t) product ^ (uint64_t) (product >> 64);
}

static inline uint64_t sp_mix_words(uint64_t hash, const void * data) {
    uint64_t w[8];
    memcpy(w, data, sizeof w);
    return sp_mix(sp_mix(hash ^ w[0], w[1]) + 3 * sp_mix(w[2], w[3]), sp_mix(w[4], w[5]) + 5 * sp_mix(w[6], w[7]));
}

static inline uint64_t sp_mix_layout(uint64_t hash, const struct ggml_tensor * tensor) {
    _Static_assert(offsetof(struct ggml_tensor, nb) == offsetof(struct ggml_tensor, ne) + sizeof tensor->ne,
                   "ne and nb are adjacent");
    return sp_mix_words(hash + ((uint64_t) tensor->type << 32 | tensor->op), tensor->ne);
}

static inline uint64_t sp_mix_operand(uint64_t hash, const struct ggml_tensor * tensor,
                                      const struct ggml_tensor * node) {
    hash = sp_mix_layout(hash, tensor);
    if (!tensor->view_src) {
        return hash + (tensor == node->view_src);
    }
    hash = sp_mix(hash + (tensor->view_src == node->view_src), tensor->view_offs) + (uintptr_t) tensor->buffer;
    return sp_mix_layout(hash, tensor->view_src);
}

static inline void sp_prefetch_tensor(const struct ggml_tensor * tensor) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < offsetof(struct ggml_tensor, data) + CACHE_LINE; at += CACHE_LINE) {
        __builtin_prefetch((const char *) tensor + at);
    }
}

// For a walk over the nodes in order. It looks ahead, since computing the graph before this one has pushed every
// tensor out of the caches.
static inline uint64_t sp_fingerprint(struct ggml_tensor * const * nodes, int index, int count) {
    enum { LOOKAHEAD = 20, USUAL_SOURCES = 3 };
    if (index + 2 * LOOKAHEAD < count) {
        sp_prefetch_tensor(nodes[index + 2 * LOOKAHEAD]);
    }
    for (int i = 0; i < USUAL_SOURCES && index + LOOKAHEAD < count; i++) {
        const struct ggml_tensor * source = nodes[index + LOOKAHEAD]->src[i];
        if (source) {
            sp_prefetch_tensor(source);
        }
    }
    const struct ggml_tensor * node = nodes[index];
    uint64_t hash = sp_mix_words(sp_mix_operand(0, node, node), node->op_params);
    for (int i = 0; i < GGML_MAX_SRC; i++) {
        hash = node->src[i] ? sp_mix_operand(hash + (uint64_t) i, node->src[i], node) : hash;
    }
    return hash;
}
