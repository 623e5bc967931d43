#include "runtime/exec/seed.h"

#include "base/random.h"
#include "runtime/exec/ggml_library.h"

#include <math.h>
#include <string.h>

// A large tensor is made of runs from a pool, since quantizing it all would take minutes.
enum { POOL_ELEMENTS = 1 << 16, RUN_BYTES = 1 << 10, POSITIONS = 512 };

struct spread {
    float low, high;
    int64_t mask_width; // if not 0, some elements after the first of each row are minus infinity
};

static uint64_t state_for(const struct sp_image * image, const struct sp_tensor * tensor) {
    uint64_t state = image->seed;
    return sp_random(&state) + 0x632BE59BD9B4E019U * sp_captured_index(image->plan->graph, tensor);
}

static void encode(struct sp_type type, const float * values, size_t count, char * pool) {
    int known = sp_ggml_type(type);
    if (known >= 0 && (known == GGML_TYPE_F32 || ggml_get_type_traits((enum ggml_type) known)->to_float)) {
        float * importance = sp_allocate(count, sizeof *importance);
        for (size_t i = 0; i < count; i++) {
            importance[i] = 1;
        }
        ggml_quantize_chunk((enum ggml_type) known, values, pool, 0, 1, (int64_t) count, importance);
        free(importance);
        return;
    }
    for (size_t i = 0; !type.quantized && type.size <= sizeof(int64_t) && i < count / (size_t) type.block; i++) {
        int64_t integer = (int64_t) (fabsf(values[i]) * (float) POSITIONS);
        memcpy(pool + i * type.size, &integer, type.size);
    }
}

static void fill(const struct sp_image * image, const struct sp_tensor * root, struct spread spread) {
    size_t size = root->type.size, block = (size_t) root->type.block, n_blocks = sp_root_bytes(root) / size;
    size_t n_pooled = n_blocks < POOL_ELEMENTS / block + 1 ? n_blocks : POOL_ELEMENTS / block + 1;
    if (!n_pooled) {
        return;
    }
    uint64_t state = state_for(image, root);
    float * values = sp_allocate(n_pooled * block, sizeof *values);
    char *pool = sp_allocate(n_pooled, size), *data = sp_image_root(image, root);
    for (size_t i = 0; i < n_pooled * block; i++) {
        values[i] = spread.low + (spread.high - spread.low) * (float) (sp_random(&state) >> 40) * 0x1p-24F;
    }
    encode(root->type, values, n_pooled * block, pool);
    size_t run = n_pooled == n_blocks ? n_blocks : RUN_BYTES / size % n_pooled + 1;
    for (size_t at = 0; at < n_blocks; at += run) {
        memcpy(data + at * size, pool + sp_random(&state) % (n_pooled - run + 1) * size,
               (n_blocks - at < run ? n_blocks - at : run) * size);
    }
    for (size_t i = 0; spread.mask_width && i < n_blocks; i++) {
        if (i % (size_t) spread.mask_width && sp_random(&state) % 4 == 0) {
            memcpy(data + i * size, size == sizeof(float) ? (void *) &(float) {-INFINITY} : &(uint16_t) {0xFC00}, size);
        }
    }
    free(values);
    free(pool);
}

static bool is_role(const struct sp_tensor * node, int index, const char * op, int wanted) {
    return index == wanted && sp_tensor_has_op(node, op);
}

// Weights keep activations near 1 from layer to layer.
static struct spread spread_for(const struct sp_tensor * node, int index) {
    const struct sp_tensor * source = node->sources[index];
    if (is_role(node, index, "MUL_MAT", 0) || is_role(node, index, "MUL_MAT_ID", 0)) {
        float limit = sqrtf(3 / fmaxf(3, (float) source->ne[0]));
        return (struct spread) {-limit, limit, 0};
    }
    if (is_role(node, index, "DIV", 1) || is_role(node, index, "SQRT", 0) || is_role(node, index, "LOG", 0) ||
        is_role(node, index, "ROPE", 2)) {
        return (struct spread) {0.5F, 1.5F, 0};
    }
    bool is_mask = is_role(node, index, "SOFT_MAX", 1) || is_role(node, index, "FLASH_ATTN_EXT", 3);
    return (struct spread) {-1, 1, is_mask && !source->parent && SP_TYPE_IS(source, "f32", "f16") ? source->ne[0] : 0};
}

void sp_seed_inputs(const struct sp_image * image) {
    const struct sp_plan * plan = image->plan;
    struct spread * spreads = sp_allocate(plan->graph->n_tensors, sizeof *spreads);
    for (size_t i = plan->steps.count; i-- > 0;) { // the first reader decides
        const struct sp_step * step = &plan->steps.items[i];
        for (int j = 0; j < SP_MAX_SOURCES && step->site != SP_SITE_NONE; j++) {
            if (step->node->sources[j]) {
                spreads[sp_captured_index(plan->graph, sp_root_of(step->node->sources[j]))] = spread_for(step->node, j);
            }
        }
    }
    for (size_t i = 0; i < plan->inputs.count; i++) {
        struct spread spread = spreads[sp_captured_index(plan->graph, plan->inputs.items[i])];
        fill(image, plan->inputs.items[i], spread.high > 0 ? spread : (struct spread) {-1, 1, 0});
    }
    free(spreads);
}

void sp_seed_result(const struct sp_image * image, const struct sp_tensor * node) {
    if (!node->parent) {
        fill(image, node, (struct spread) {-1, 1, 0});
    }
}

static const struct id_rule {
    const char * op;
    int ids, table, axis; // the table is a source, or -1 for the result
    bool distinct;        // within each row
} id_rules[] = {{"GET_ROWS", 1, 0, 1, false}, {"SET_ROWS", 1, -1, 1, true}, {"MUL_MAT_ID", 2, 0, 2, true},
                {"ADD_ID", 2, 1, 1, false},   {"SSM_SCAN", 6, 0, 3, false}, {"GET_ROWS_BACK", 1, -1, 1, false}};

static int64_t id_at(const char * ids, size_t index, size_t size) {
    return size == sizeof(int32_t) ? ((const int32_t *) ids)[index] : ((const int64_t *) ids)[index];
}

static bool ids_suit(const char * packed, const struct sp_tensor * ids, size_t bound, bool distinct) {
    size_t count = (size_t) sp_tensor_elements(ids), *seen_in = sp_allocate(distinct ? bound : 0, sizeof *seen_in);
    bool suit = true;
    for (size_t i = 0; suit && i < count; i++) {
        size_t id = (size_t) id_at(packed, i, ids->type.size), row = i / (size_t) ids->ne[0] + 1;
        suit = id < bound && (!distinct || seen_in[id] != row);
        if (suit && distinct) {
            seen_in[id] = row;
        }
    }
    free(seen_in);
    return suit;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

// A step that is coprime to the bound visits every id once.
static void draw_ids(const struct sp_image * image, const struct sp_tensor * ids, uint64_t bound) {
    uint64_t state = state_for(image, ids), step = 0, id = 0;
    while (common_divisor(step, bound) != 1) {
        step = sp_random(&state) % bound;
    }
    size_t size = ids->type.size, count = (size_t) sp_tensor_elements(ids);
    char * packed = sp_allocate(count, size);
    for (size_t i = 0; i < count; i++) {
        id = i % (size_t) ids->ne[0] ? (id + step) % bound : sp_random(&state) % bound;
        memcpy(packed + i * size, &id, size);
    }
    sp_scatter(ids, packed, sp_image_root(image, ids));
    free(packed);
}

const struct sp_tensor * sp_seed_ids(const struct sp_image * image, const struct sp_tensor * node, bool * collide) {
    *collide = false;
    const struct id_rule * rule = id_rules;
    while (rule < id_rules + SP_COUNT(id_rules) && !sp_tensor_has_op(node, rule->op)) {
        rule++;
    }
    if (rule == id_rules + SP_COUNT(id_rules)) {
        return NULL;
    }
    const struct sp_tensor * ids = node->sources[rule->ids];
    int64_t bound = (rule->table < 0 ? node : node->sources[rule->table])->ne[rule->axis];
    if (bound < 1 || (ids->type.size != sizeof(int32_t) && ids->type.size != sizeof(int64_t))) {
        return NULL;
    }
    char * packed = sp_gather(ids, sp_image_root(image, ids));
    bool suited = ids_suit(packed, ids, (size_t) bound, rule->distinct);
    free(packed);
    if (!suited) {
        draw_ids(image, ids, (uint64_t) (bound < INT32_MAX ? bound : INT32_MAX));
        packed = sp_gather(ids, sp_image_root(image, ids));
        *collide = rule->table < 0 && !ids_suit(packed, ids, (size_t) bound, rule->distinct);
        free(packed);
    }
    return suited ? NULL : ids;
}
