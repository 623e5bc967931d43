// Applies a contract to the arguments in sp_ggml_arguments, and compares it with what ggml really made.
#pragma once

#include "runtime/ggml/call.h"
#include "tracer/instrumented/pools.h"

struct sp_prediction {
    struct sp_call call;
    const struct sp_tensor * result;
    struct sp_violation violation; // if call.refused
    struct sp_check check;
    struct sp_neighbourhood operands[SP_MAX_SOURCES];
};

// `pool` is NULL where the context's own numbers carry their terms, or are concretized.
void sp_predict(struct sp_prediction * prediction, const struct sp_contract * contract, bool in_place,
                const struct sp_pool * pool);
// Gives the real tensor, and those made with it, the terms of the expected ones. False if their values differ.
bool sp_prediction_adopt(const struct sp_tensor * expected, struct ggml_tensor * real, uint32_t n_arguments);
bool sp_prediction_adopt_params(const struct sp_call * call, struct ggml_tensor * real);
