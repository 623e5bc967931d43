#include "analyzer/trace/traced/prediction.h"

#include "analyzer/trace/api.h"
#include "runtime/host.h"

#include <string.h>

static void keep_violation(const struct sp_violation * violation, void * prediction) {
    ((struct sp_prediction *) prediction)->violation = *violation;
}

static float float_of(int64_t argument) {
    uint32_t bits = (uint32_t) argument;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void read_context(struct sp_call * call, struct ggml_context * context, const struct sp_pool * pool) {
    call->holds_data = !ggml_get_no_alloc(context);
    call->tensor_overhead = ggml_tensor_overhead();
    call->pool_size = pool ? pool->size : ggml_get_mem_size(context);
    call->pool_used = ggml_used_mem(context) + (pool ? pool->slack : 0);
}

void sp_predict(struct sp_prediction * prediction, const struct sp_contract * contract, bool in_place,
                const struct sp_pool * pool) {
    struct sp_call * call = &prediction->call;
    memset(call, 0, offsetof(struct sp_call, made));
    prediction->check = (struct sp_check) {sp_host_target(), keep_violation, prediction};
    call->check = &prediction->check;
    call->in_place = in_place;
    call->variant = contract->variant;
    size_t n_tensors = 0, n_integers = 0, n_floats = 0;
    for (size_t i = 0; contract->signature[i]; i++) {
        int64_t argument = sp_ggml_arguments[i];
        switch (contract->signature[i]) {
        case 'c':
            read_context(call, (struct ggml_context *) argument, pool);
            break;
        case 't':
        case 'o':
            call->tensors[n_tensors] =
                argument ? sp_read_node((const void *) argument, &prediction->operands[n_tensors]) : NULL;
            n_tensors++;
            break;
        case 'i':
            call->integers[n_integers++] = argument;
            break;
        case 'f':
            call->floats[n_floats++] = float_of(argument);
            break;
        case 'y':
            call->type = sp_read_type((enum ggml_type) argument);
            break;
        case 'n':
            for (int64_t j = 0; j < sp_ggml_arguments[i - 1] && j < SP_DIMS; j++) {
                call->integers[n_integers++] = ((const int64_t *) argument)[j];
            }
            break;
        default:
            sp_trace_pin_memory((const void *) argument, argument ? 4 * sizeof(int) : 0,
                                "ggml keeps it as an operation's parameter");
        }
    }
    prediction->result = contract->apply(call);
}

static bool same(uint64_t expected, uint64_t real) {
    return (uint64_t) sp_trace_value((int64_t) expected) == real;
}

// ggml copies arguments into op_params, and adds a view's offset to its data pointer.
static void taint_derived_fields(const struct sp_tensor * expected, struct ggml_tensor * real, uint32_t n_arguments) {
    for (uint32_t i = 0; i < n_arguments; i++) {
        sp_trace_taint(real->op_params, sizeof real->op_params, sp_ggml_arguments[i]);
    }
    for (int i = 0; real->op == GGML_OP_IM2COL && i < 2; i++) {
        sp_trace_taint(real->op_params, sizeof real->op_params, real->src[0]->ne[i]);
    }
    if (real->data) {
        sp_trace_taint((void *) &real->data, sizeof real->data, (int64_t) expected->offset);
    }
}

bool sp_prediction_adopt(const struct sp_tensor * expected, struct ggml_tensor * real, uint32_t n_arguments) {
    bool agree = real && sp_tensor_has_type(expected, ggml_type_name(real->type)) &&
                 (expected->parent != NULL) == (real->view_src != NULL) && same(expected->offset, real->view_offs);
    for (int i = 0; agree && i < SP_DIMS; i++) {
        agree = same((uint64_t) expected->ne[i], (uint64_t) real->ne[i]) && same(expected->nb[i], real->nb[i]);
    }
    if (!agree) {
        return false;
    }
    memcpy(real->ne, expected->ne, sizeof real->ne);
    memcpy(real->nb, expected->nb, sizeof real->nb);
    real->view_offs = expected->offset;
    taint_derived_fields(expected, real, n_arguments);
    for (int i = 0; agree && i < SP_MAX_SOURCES; i++) {
        const struct sp_tensor * source = expected->sources[i];
        agree = !source || source->origin || sp_prediction_adopt(source, real->src[i], n_arguments);
    }
    return agree;
}
