#include "runtime/ggml/words.h"

#include <ggml.h>

static const struct ggml_tensor * tensor_at(const struct ggml_tensor * node, int place) {
    return !place ? node : place <= GGML_MAX_SRC ? node->src[place - 1] : NULL;
}

static const struct ggml_tensor * owner_of(const struct ggml_tensor * tensor) {
    return tensor && tensor->view_src ? tensor->view_src : tensor;
}

// SP_MAX_PLACES if there is none.
static int find_place(const struct ggml_tensor * node, const struct ggml_tensor * wanted, bool by_owner) {
    int place = 0;
    while (place < SP_MAX_PLACES && (by_owner ? owner_of(tensor_at(node, place)) : tensor_at(node, place)) != wanted) {
        place++;
    }
    return place;
}

static void describe(const struct ggml_tensor * node, int place, int64_t words[SP_TENSOR_WORDS]) {
    const struct ggml_tensor *tensor = tensor_at(node, place), *owner = owner_of(tensor);
    int storage = find_place(node, owner, false);
    words[SP_WORD_PLACE] = place;
    words[SP_WORD_SAME_AS] = find_place(node, tensor, false);
    words[SP_WORD_STORAGE] = storage < SP_MAX_PLACES ? storage : find_place(node, owner, true);
    words[SP_WORD_TYPE] = tensor->type;
    words[SP_WORD_IS_VIEW] = tensor != owner;
    words[SP_WORD_IS_COMPUTED] = owner->op != GGML_OP_NONE;
    for (int i = 0; i < SP_DIMS; i++) {
        words[SP_WORD_NE + i] = tensor->ne[i];
        words[SP_WORD_NB + i] = (int64_t) tensor->nb[i];
    }
    words[SP_WORD_OFFSET] = (int64_t) tensor->view_offs;
}

size_t sp_node_words(const struct ggml_tensor * node, int64_t words[SP_MAX_WORDS]) {
    words[SP_WORD_OP] = node->op;
    for (int i = 0; i < SP_OP_PARAMS; i++) {
        words[SP_WORD_PARAMS + i] = node->op_params[i];
    }
    size_t count = SP_WORD_TENSORS;
    for (int place = 0; place < SP_MAX_PLACES; place++) {
        if (tensor_at(node, place)) {
            describe(node, place, words + count);
            count += SP_TENSOR_WORDS;
        }
    }
    return count;
}

size_t sp_node_edges(const struct ggml_tensor * node, const void * pairs[2 * SP_MAX_PLACES]) {
    size_t count = 0;
    for (int place = 0; place < SP_MAX_PLACES && place <= GGML_MAX_SRC; place++) {
        const struct ggml_tensor * tensor = place ? node->src[place - 1] : node;
        if (!place || tensor) {
            pairs[2 * count] = tensor;
            pairs[2 * count++ + 1] = tensor->view_src ? tensor->view_src : tensor;
        }
    }
    return count;
}
