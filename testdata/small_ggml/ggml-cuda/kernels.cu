#include "common.cuh"

template <int step> static __global__ void __launch_bounds__(1024) fill(float * out, const int count) {
    __shared__ float tile[32];
    tile[threadIdx.x % 32] = lane();
    __syncthreads();
    out[blockIdx.x * step % count] = tile[0];
}

void launch_square(ggml_tensor * node) {
    /* SQUARE */
    fill<1><<<1, 32>>>((float *) node->data, 1);
}

void launch_sum(ggml_tensor * node) {
    /* SUM */
    fill<2><<<1, 32>>>((float *) node->data, 1);
}

void launch_product(ggml_tensor * node) {
    const int64_t k = node->src[0]->ne[0];
    float * out = (float *) node->data;
    /* PRODUCT */
    fill<4><<<(k + 31) / 32, 32, 0, nullptr>>>(out, 1);
}
