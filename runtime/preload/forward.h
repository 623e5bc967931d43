// Calls into the program's own ggml, which this library is not linked to: it is loaded into shells too.
//
// On x86-64, integers and floats travel apart, and a callee ignores what it does not take. So one prototype, with
// enough of each, stands for every function of ggml.
#pragma once

#include "runtime/ggml/real.h"
#include <stdbool.h>
#include <stdint.h>

#define SP_ANY_PARAMETERS                                                                                              \
    int64_t w0, int64_t w1, int64_t w2, int64_t w3, int64_t w4, int64_t w5, int64_t w6, int64_t w7, int64_t w8,        \
        int64_t w9, int64_t w10, int64_t w11, int64_t w12, int64_t w13, int64_t w14, float f0, float f1, float f2,     \
        float f3, float f4, float f5
#define SP_ANY_WORDS w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14
#define SP_ANY_FLOATS f0, f1, f2, f3, f4, f5

// The fastest kind of thread-local variable; a preloaded or linked library may use it.
#define SP_PER_THREAD static _Thread_local __attribute__((tls_model("initial-exec")))

typedef int64_t sp_any_function(SP_ANY_PARAMETERS);

// NULL if no loaded library has it.
void * sp_find_in_ggml(const char * name);
