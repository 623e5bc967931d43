#include "tracer/instrumented/prediction.h"

#include "runtime/harness/host.h"
#include "tracer/abi/api.h"

#include <string.h>

static void keep_violation(const struct sp_violation * violation, void * prediction) {
    ((struct sp_prediction *) prediction)->violation = *violation;
}

static void concretize_what_is_pointed_at(const char * signature) {
    static const char kept[] = "ggml keeps it as an operation's parameter";
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] == 's' && sp_ggml_arguments[i]) {
            sp_trace_concretize_memory((const void *) sp_ggml_arguments[i], 4 * sizeof(int), kept);
        } else if (signature[i] == 'p') {
            sp_trace_concretize(sp_ggml_arguments[i], kept);
            sp_trace_concretize(signature[i + 1] == 'i' ? sp_ggml_arguments[i + 1] : 0, kept); // an array's length
        }
    }
}

void sp_predict(struct sp_prediction * prediction, const struct sp_contract * contract, bool in_place,
                const struct sp_pool * pool) {
    struct sp_call * call = &prediction->call;
    concretize_what_is_pointed_at(contract->signature);
    sp_read_call(call, contract, in_place, sp_ggml_arguments, prediction->operands);
    if (contract->signature[0] == 'c') {
        sp_read_pool(call, (struct ggml_context *) sp_ggml_arguments[0]);
    }
    if (pool) {
        call->pool_size = pool->size;
        call->pool_used += pool->slack;
    }
    prediction->check = (struct sp_check) {sp_host_target(), keep_violation, prediction};
    call->check = &prediction->check;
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
    for (int i = 0; (real->op == GGML_OP_IM2COL || real->op == GGML_OP_WIN_PART) && i < 3; i++) {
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

bool sp_prediction_adopt_params(const struct sp_call * call, struct ggml_tensor * real) {
    bool agree = true;
    for (int i = 0; agree && call->known_params >> i; i++) {
        if (call->known_params >> i & 1) {
            agree = sp_trace_value(call->params[i]) == sp_trace_value(real->op_params[i]);
            real->op_params[i] = agree ? call->params[i] : real->op_params[i];
        }
    }
    return agree;
}
