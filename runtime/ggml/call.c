#include "runtime/ggml/call.h"

#include <string.h>

static float float_of(int64_t argument) {
    uint32_t bits = (uint32_t) argument;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void sp_read_pool(struct sp_call * call, struct ggml_context * context) {
    call->holds_data = !ggml_get_no_alloc(context);
    call->tensor_overhead = ggml_tensor_overhead();
    call->pool_size = ggml_get_mem_size(context);
    call->pool_used = ggml_used_mem(context);
}

void sp_read_call(struct sp_call * call, const struct sp_contract * contract, bool in_place, const int64_t * arguments,
                  struct sp_neighbourhood operands[SP_MAX_SOURCES]) {
    memset(call, 0, offsetof(struct sp_call, made));
    call->in_place = in_place;
    call->variant = contract->variant;
    size_t n_tensors = 0, n_integers = 0, n_floats = 0;
    for (size_t i = 0; contract->signature[i]; i++) {
        int64_t argument = arguments[i];
        switch (contract->signature[i]) {
        case 't':
        case 'o':
            call->tensors[n_tensors] = argument ? sp_read_node((const void *) argument, &operands[n_tensors]) : NULL;
            n_tensors++;
            break;
        case 'i':
            call->integers[n_integers++] = (int32_t) argument;
            break;
        case 'l':
            call->integers[n_integers++] = argument;
            break;
        case 'b':
            call->integers[n_integers++] = (uint8_t) argument;
            break;
        case 'f':
            call->floats[n_floats++] = float_of(argument);
            break;
        case 'y':
            call->type = sp_read_type((enum ggml_type) argument);
            break;
        case 'a':
        case 'n':
            for (int64_t j = 0; j < SP_DIMS && (contract->signature[i] == 'a' || j < (int32_t) arguments[i - 1]); j++) {
                call->integers[n_integers++] = ((const int64_t *) argument)[j];
            }
            break;
        default:
            break;
        }
    }
}
