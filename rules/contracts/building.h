// The pieces that contracts are written with. Each returns NULL once the call has been refused.
#pragma once

#include "rules/contracts/contract.h"

// Ends the contract, as ggml's assertion would end the program.
#define SP_ASSERT(call, holds, ...)                                                                                    \
    do {                                                                                                               \
        if ((call)->refused || !SP_REQUIRE((call)->check, holds, __VA_ARGS__)) {                                       \
            (call)->refused = true;                                                                                    \
            return NULL;                                                                                               \
        }                                                                                                              \
    } while (0)

#define SP_SHAPE(...) ((const int64_t[SP_DIMS]) {__VA_ARGS__})

struct sp_tensor * sp_make_tensor(struct sp_call * call, struct sp_type type, const int64_t ne[SP_DIMS]);
// With packed strides.
struct sp_tensor * sp_make_view(struct sp_call * call, const struct sp_tensor * source, const int64_t ne[SP_DIMS],
                                uint64_t offset);
// With the source's own extents and strides.
struct sp_tensor * sp_make_alias(struct sp_call * call, const struct sp_tensor * source);
// An alias if the call is in place, else a new tensor of the source's type and shape.
struct sp_tensor * sp_make_like(struct sp_call * call, const struct sp_tensor * source);

struct sp_tensor * sp_make_reshape(struct sp_call * call, const struct sp_tensor * a, const int64_t ne[SP_DIMS]);
struct sp_tensor * sp_make_permute(struct sp_call * call, const struct sp_tensor * a, const int64_t axes[SP_DIMS]);
struct sp_tensor * sp_make_cont(struct sp_call * call, const struct sp_tensor * a);
struct sp_tensor * sp_make_mul_mat(struct sp_call * call, const struct sp_tensor * a, const struct sp_tensor * b);
struct sp_tensor * sp_with_source(struct sp_tensor * result, int index, const struct sp_tensor * source);

// For the parameters that a rule reads, so that they keep their formulas.
void sp_set_param(struct sp_call * call, int index, int64_t value);
// The stride is not 0.
int64_t sp_convolved_size(int64_t size, int64_t kernel, int64_t stride, int64_t padding, int64_t dilation);
