#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <ggml.h>

static __device__ __forceinline__ float lane() {
    float x;
    asm("mov.f32 %0, %%laneid;" : "=f"(x));
    return x;
}

void launch_square(ggml_tensor * node);
void launch_sum(ggml_tensor * node);
void launch_product(ggml_tensor * node);
