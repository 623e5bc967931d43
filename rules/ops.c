#include "rules/ops.h"

#include "rules/backends/cuda/cuda.h"

#include <string.h>

enum {
    F32 = SP_F32,
    F16 = SP_F16,
    BF16 = SP_BF16,
    I16 = SP_I16,
    I32 = SP_I32,
    QUANTIZED = SP_QUANTIZED,
    SAME = SP_LIKE_FIRST
};
enum { HALF_OR_FULL = F16 | F32, FLOATS = SP_FLOATS };
enum {
    ANY = SP_ANY_LAYOUT,
    ROWS = SP_ROWS,
    DENSE = SP_DENSE,
    PACKED_2 = SP_PACKED_2,
    PACKED_1 = SP_PACKED_1,
    PACKED = SP_PACKED,
    GAPLESS = SP_GAPLESS
};

#define MADE_BY(function, n_arguments, first_integer) .constructor = {"ggml_" #function, n_arguments, first_integer}
#define FLOW(name) .flow = SP_FLOW_##name
#define NO_NEEDS .cpu_more = NULL
#define CPU_ONLY .cuda_takes_more = sp_cuda_takes_nothing
#define ARITHMETIC                                                                                                     \
    .cpu = {{0, DENSE}}, .cpu_more = sp_cpu_arithmetic, .cuda_takes = {{HALF_OR_FULL, ANY}, {HALF_OR_FULL, ANY}},      \
    .cuda_more = sp_cuda_arithmetic
#define FUNCTION .cpu = {{FLOATS, DENSE}}, .cuda = {{HALF_OR_FULL, PACKED}}
#define COPY .cpu_more = sp_cpu_copy, .cuda_takes_more = sp_cuda_takes_copy, .cuda_more = sp_cuda_copy
#define NORM(layout)                                                                                                   \
    .cpu = {{F32, layout}}, .cpu_more = sp_cpu_norm, .cuda_takes = {{0, ROWS}}, .cuda = {{F32, DENSE}},                \
    .cuda_more = sp_cuda_norm
#define ROTATION                                                                                                       \
    .cpu = {{HALF_OR_FULL, DENSE}}, .cpu_more = sp_cpu_rope, .cuda_takes = {{0, PACKED_2}},                            \
    .cuda = {{HALF_OR_FULL, ANY}}, .cuda_more = sp_cuda_rope
#define LINEAR_ATTENTION .cpu = {{F32, ANY}}, .cpu_more = sp_cpu_linear_attention, .cuda_more = sp_cuda_linear_attention

const struct sp_op sp_ops[] = {
#define SP_CONTRACTS(family)
#define SP_OP(name, n_sources, executor, ...) {#name, n_sources, __VA_ARGS__},
#include "rules/ops.def"
    {0}};

enum { N_REMEMBERED = 251 };

const struct sp_op * sp_op_find(const char * name) {
    static const struct sp_op * remembered[N_REMEMBERED]; // by the name's address
    const struct sp_op ** slot = &remembered[(uintptr_t) name % N_REMEMBERED];
    const struct sp_op * row = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (!row || strcmp(row->name, name) != 0) {
        for (row = sp_ops; row->name && (row->name[0] != name[0] || strcmp(row->name, name) != 0);) {
            row++;
        }
        row = row->name ? row : NULL;
        __atomic_store_n(slot, row, __ATOMIC_RELAXED);
    }
    return row;
}

bool sp_op_computes(const char * name) {
    const struct sp_op * op = sp_op_find(name);
    return !op || !op->is_view;
}
