// A tensor's layout, free of any one version of ggml: types and operations go by name.
//
// The prover traces this folder like the user's own code, so every branch on a size splits a region. Conditions are
// therefore joined with & and |, and a branch is used only where it nearly always goes one way.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SP_PURE __attribute__((pure))

enum { SP_DIMS = 4, SP_MAX_SOURCES = 10, SP_OP_PARAMS = 16 };

// Sets of types.
enum {
    SP_F32 = 1 << 0,
    SP_F16 = 1 << 1,
    SP_BF16 = 1 << 2,
    SP_I16 = 1 << 3,
    SP_I32 = 1 << 4,
    SP_QUANTIZED = 1 << 5,
    SP_OTHER_TYPE = 1 << 6,
    SP_FLOATS = SP_F32 | SP_F16 | SP_BF16,
};

struct sp_type {
    const char * name; // as ggml_type_name gives it
    uint64_t size;     // bytes in a block
    int64_t block;     // elements in a block
    bool quantized;
};

struct sp_tensor {
    const char * name;
    const char * op; // as ggml_op_name gives it
    struct sp_type type;
    int64_t ne[SP_DIMS];
    uint64_t nb[SP_DIMS];
    const int32_t * op_params;       // SP_OP_PARAMS of them; NULL in a tensor that a contract made
    bool is_parameter;               // marked for training
    bool in_compute_buffer;          // where the scheduler keeps intermediate results
    const struct sp_tensor * parent; // the tensor that owns a view's bytes
    uint64_t offset;                 // of a view, from its parent's start
    const struct sp_tensor * sources[SP_MAX_SOURCES];
    const void * origin; // what this was read from
};

extern const struct sp_type sp_f32, sp_f16, sp_i32, sp_i64;

SP_PURE bool sp_tensor_has_type(const struct sp_tensor * tensor, const char * name);
SP_PURE bool sp_tensor_is_a(const struct sp_tensor * tensor, unsigned types);
SP_PURE bool sp_tensor_has_op(const struct sp_tensor * tensor, const char * name);

// These copy ggml's arithmetic, wrapping included.
SP_PURE uint64_t sp_row_size(struct sp_type type, int64_t elements);
SP_PURE int64_t sp_tensor_elements(const struct sp_tensor * tensor);
SP_PURE uint64_t sp_tensor_bytes(const struct sp_tensor * tensor);
SP_PURE bool sp_tensor_is_empty(const struct sp_tensor * tensor);
SP_PURE bool sp_tensor_has_rank(const struct sp_tensor * tensor, int rank); // all later extents are 1
// Dimensions 1..free may have any stride, and only those below `end` are tested.
SP_PURE bool sp_tensor_is_packed(const struct sp_tensor * tensor, int free, int end);
SP_PURE bool sp_tensor_is_contiguous(const struct sp_tensor * tensor);
SP_PURE bool sp_tensor_has_contiguous_rows(const struct sp_tensor * tensor);
SP_PURE bool sp_tensor_is_contiguously_allocated(const struct sp_tensor * tensor);
SP_PURE bool sp_tensor_has_channels_first(const struct sp_tensor * tensor);
SP_PURE bool sp_tensor_same_shape(const struct sp_tensor * a, const struct sp_tensor * b);
SP_PURE bool sp_tensor_can_repeat(const struct sp_tensor * small, const struct sp_tensor * large);

// From the first byte to the last of a tensor that is not empty, or UINT64_MAX if that does not fit.
SP_PURE uint64_t sp_tensor_span(const struct sp_tensor * tensor);
// Whether every stride from dimension `first` on that addresses anything is a multiple of `unit`.
SP_PURE bool sp_tensor_strides_align(const struct sp_tensor * tensor, int first, uint64_t unit);

// The same for its offset too.
static inline SP_PURE bool sp_tensor_is_aligned(const struct sp_tensor * tensor, int first, uint64_t unit) {
    return (tensor->offset % unit == 0) & sp_tensor_strides_align(tensor, first, unit);
}

// `names` ends with NULL.
SP_PURE bool sp_tensor_has_one_of(const struct sp_tensor * tensor, const char * const * names);
#define SP_TYPE_IS(tensor, ...) sp_tensor_has_one_of(tensor, (const char * const[]) {__VA_ARGS__, NULL})

// False for a divisor of 0, where ggml traps.
static inline SP_PURE bool sp_divides(int64_t divisor, int64_t value) {
    return divisor != 0 && value % divisor == 0;
}

static inline SP_PURE bool sp_implies(bool premise, bool conclusion) {
    return !premise | conclusion;
}

// a * b + c, or UINT64_MAX if that does not fit: a rule's own arithmetic must not wrap.
static inline SP_PURE uint64_t sp_multiply_add(uint64_t a, uint64_t b, uint64_t c) {
    uint64_t result;
    return __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result) ? UINT64_MAX : result;
}

// With packed strides, and as no view.
void sp_tensor_pack(const struct sp_tensor * tensor, struct sp_tensor * packed);
// The same for a node and its sources. `node` points into it.
struct sp_packed_node {
    struct sp_tensor node, sources[SP_MAX_SOURCES];
};
void sp_pack_node(const struct sp_tensor * node, struct sp_packed_node * packed);
