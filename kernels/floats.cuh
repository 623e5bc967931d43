// Reads and writes N adjacent floats in one access, which the host has seen to be aligned.
#pragma once

#include "kernels/indexing.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <typename T, int N> struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) pack {
    T at[N];
};

template <typename T, int N> static __device__ pack<float, N> load_as(const char * address) {
    const pack<T, N> stored = *(const pack<T, N> *) address;
    pack<float, N> values;
#pragma unroll
    for (int i = 0; i < N; i++) {
        values.at[i] = (float) stored.at[i];
    }
    return values;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is written through a cast
template <typename T, int N> static __device__ void store_as(char * address, const pack<float, N> & values) {
    pack<T, N> stored;
#pragma unroll
    for (int i = 0; i < N; i++) {
        stored.at[i] = (T) values.at[i];
    }
    *(pack<T, N> *) address = stored;
}

template <int N> static __device__ pack<float, N> load(const layout & from, const char * row, int64_t element) {
    const char * address = row + element * from.nb0;
    return from.encoding == SP_ENCODING_F32   ? load_as<float, N>(address)
           : from.encoding == SP_ENCODING_F16 ? load_as<__half, N>(address)
                                              : load_as<__nv_bfloat16, N>(address);
}

template <int N>
static __device__ void store(const layout & to, char * row, int64_t element, const pack<float, N> & values) {
    char * address = row + element * to.nb0;
    if (to.encoding == SP_ENCODING_F32) {
        store_as<float>(address, values);
    } else if (to.encoding == SP_ENCODING_F16) {
        store_as<__half>(address, values);
    } else {
        store_as<__nv_bfloat16>(address, values);
    }
}

// Calls `use` with a value of the C++ type for a float's encoding.
template <typename Use> static void with_float_type(sp_encoding encoding, Use use) {
    if (encoding == SP_ENCODING_F32) { // NOLINT(bugprone-branch-clone): the types differ
        use(float());
    } else if (encoding == SP_ENCODING_F16) {
        use(__half());
    } else {
        use(__nv_bfloat16());
    }
}
