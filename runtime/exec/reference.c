#include "runtime/exec/reference.h"

#include "rules/graph.h"
#include "runtime/exec/ggml_library.h"
#include "runtime/exec/plan/ruling.h"
#include "runtime/settings/target.h"

enum { BYTES_FOR_THREADS = 1 << 18 };

static void keep_message(const struct sp_violation * violation, void * message) {
    *(const char **) message = violation->message;
}

// Such a type is only an intermediate form of b.
static bool has_no_decoder(const struct sp_tensor * tensor) {
    return tensor && tensor->type.quantized &&
           !ggml_get_type_traits((enum ggml_type) sp_ggml_type(tensor->type))->to_float;
}

static void count_in_bytes(struct sp_tensor * packed) {
    packed->ne[0] = (int64_t) packed->nb[1];
    packed->nb[0] = 1;
    packed->type = (struct sp_type) {"i8", 1, 1, false};
}

// With packed operands, the result is the source. The CPU would count its elements in 32 bits.
static bool is_plain_copy(const struct sp_tensor * node) {
    return sp_strings_contain(SP_STRINGS("CPY", "CONT", "DUP"), node->op) &&
           sp_tensor_has_type(node, node->sources[0]->type.name);
}

// The CPU dequantizes only to f32, so its result is rounded afterwards.
static bool is_widened(const struct sp_tensor * node) {
    return sp_tensor_has_op(node, "CPY") && node->sources[0]->type.quantized && sp_tensor_is_a(node, SP_F16 | SP_BF16);
}

// Every ggml can join rows of bytes, but not every one quantized rows.
static void pack_for_cpu(const struct sp_tensor * node, struct sp_packed_node * packed) {
    struct sp_tensor as_computed = *node;
    if (is_widened(node)) {
        as_computed.type = sp_f32;
        as_computed.sources[1] = &as_computed;
    }
    sp_pack_node(&as_computed, packed);
    if (node->type.quantized && sp_tensor_has_op(node, "CONCAT")) {
        count_in_bytes(&packed->node);
        count_in_bytes(&packed->sources[0]);
        count_in_bytes(&packed->sources[1]);
    }
}

const char * sp_reference_refusal(const struct sp_tensor * node) {
    if (is_plain_copy(node)) {
        return NULL;
    }
    if (!sp_ggml_knows(node)) {
        return "the loaded ggml does not have this operation or type";
    }
    if (has_no_decoder(node) || has_no_decoder(node->sources[0])) {
        return "the CPU cannot read this type";
    }
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        if (node->sources[i] && sp_tensor_is_empty(node->sources[i]) && !sp_tensor_has_op(node, "CONCAT") &&
            !sp_tensor_has_op(node, "SET_ROWS")) {
            return "an operand is empty";
        }
    }
    struct sp_packed_node packed;
    pack_for_cpu(node, &packed);
    const char * message = NULL;
    struct sp_target cpu = sp_target_make(&(struct sp_target_options) {.backends = sp_cpu_backend.name},
                                          &(struct sp_target_facts) {.version = sp_linked_ggml_version()});
    sp_check_node(&(struct sp_check) {&cpu, keep_message, (void *) &message}, &packed.node);
    return message;
}

static char * narrow(const struct sp_tensor * node, float * values) {
    char * rounded = sp_allocate(sp_packed_bytes(node), 1);
    ggml_get_type_traits((enum ggml_type) sp_ggml_type(node->type))
        ->from_float_ref(values, rounded, sp_tensor_elements(node));
    free(values);
    return rounded;
}

char * sp_reference_compute(const struct sp_image * image, const struct sp_tensor * node, int n_threads) {
    if (is_plain_copy(node)) {
        return sp_gather(node->sources[0], sp_image_root(image, node->sources[0]));
    }
    struct sp_packed_node packed;
    pack_for_cpu(node, &packed);
    // A result that is a view starts with what its root holds.
    char * result = node->parent && !is_widened(node) ? sp_gather(node, sp_image_root(image, node))
                                                      : sp_allocate(sp_packed_bytes(&packed.node), 1);
    struct ggml_tensor computed = sp_ggml_leaf(&packed.node, result), sources[SP_MAX_SOURCES];
    sp_ggml_set_operation(&computed, node);
    char * copies[SP_MAX_SOURCES] = {0};
    size_t bytes = sp_packed_bytes(node);
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        const struct sp_tensor * source = node->sources[i];
        if (source) {
            char * root = sp_image_root(image, source);
            copies[i] = source->parent || !sp_tensor_is_contiguous(source) ? sp_gather(source, root) : NULL;
            sources[i] = sp_ggml_leaf(&packed.sources[i], copies[i] ? copies[i] : root);
            computed.src[i] = &sources[i];
            bytes += sp_packed_bytes(source);
        }
    }
    if (!sp_ggml_compute(sp_ggml_cpu(bytes < BYTES_FOR_THREADS ? 1 : n_threads), &computed)) {
        free(result);
        result = NULL;
    }
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        free(copies[i]);
    }
    return result && is_widened(node) ? narrow(node, (float *) result) : result;
}
