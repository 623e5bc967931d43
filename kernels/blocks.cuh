// Decodes N elements of a quantized block, from one whose index is a multiple of N. N is at most 8.
#pragma once

#include "kernels/floats.cuh"

// Most blocks are only aligned to two bytes.
template <int N, int ALIGNMENT> static __device__ uint64_t read_bytes(const char * address) {
    if constexpr (N == 1) {
        return *(const uint8_t *) address;
    } else if constexpr (ALIGNMENT >= 8 && N == 8) {
        return *(const uint64_t *) address;
    } else if constexpr (ALIGNMENT >= 4 && N == 4) {
        return *(const uint32_t *) address;
    } else {
        uint64_t bytes = 0;
#pragma unroll
        for (int i = 0; i < N / 2; i++) {
            bytes |= (uint64_t) ((const uint16_t *) address)[i] << 16 * i;
        }
        return bytes;
    }
}

static constexpr uint64_t each_byte(uint8_t value) {
    return 0x0101010101010101U * value;
}
constexpr uint64_t LOW_NIBBLES = each_byte(0x0F), LOW_PAIRS = each_byte(0x03), SIGNS = each_byte(0x80);

// (byte - zero) * scale - minimum for each byte. A byte under the exponent of 2^23 is a float with no conversion, and
// the GPU converts at a quarter of the speed that it adds.
template <int N>
static __device__ pack<float, N> scale_bytes(uint64_t bytes, float zero, float scale, float minimum = 0) {
    constexpr uint32_t TWO_TO_23 = 0x4B000000;
    pack<float, N> values;
#pragma unroll
    for (int i = 0; i < N; i++) {
        const uint32_t bits = __byte_perm((uint32_t) (bytes >> i / 4 * 32), TWO_TO_23, 0x7440 + (unsigned) i % 4);
        values.at[i] = (__uint_as_float(bits) - (0x1p23F + zero)) * scale - minimum;
    }
    return values;
}

static __device__ inline float read_half(const char * address) {
    return (float) *(const __half *) address;
}

// A scale, and 32 signed bytes.
struct q8_0 {
    static constexpr int ELEMENTS = 32;
    template <int N> static __device__ pack<float, N> decode(const char * block, unsigned index) {
        return scale_bytes<N>(read_bytes<N, 2>(block + 2 + index) ^ SIGNS, 128, read_half(block));
    }
};

// A scale, and 16 bytes whose low nibbles come first.
struct q4_0 {
    static constexpr int ELEMENTS = 32;
    template <int N> static __device__ pack<float, N> decode(const char * block, unsigned index) {
        const uint64_t nibbles = read_bytes<N, 2>(block + 2 + index % 16) >> index / 16 * 4;
        return scale_bytes<N>(nibbles & LOW_NIBBLES, 8, read_half(block));
    }
};

// Two factors, a 6-bit scale and minimum for each of 8 groups, and 32 bytes for each two groups.
struct q4_k {
    static constexpr int ELEMENTS = 256;
    template <int N> static __device__ pack<float, N> decode(const char * block, unsigned index) {
        const pack<uint32_t, 4> head = *(const pack<uint32_t, 4> *) block;
        const unsigned group = index / 32, shift = group % 4 * 8;
        const uint32_t scales = head.at[1] >> shift, minima = head.at[2] >> shift, rest = head.at[3] >> shift;
        const uint32_t scale = group < 4 ? scales & 63 : (rest & 15) | (scales >> 2 & 48);
        const uint32_t minimum = group < 4 ? minima & 63 : (rest >> 4 & 15) | (minima >> 2 & 48);
        const uint64_t nibbles = read_bytes<N, 16>(block + (16 + group / 2 * 32 + index % 32)) >> group % 2 * 4;
        return scale_bytes<N>(nibbles & LOW_NIBBLES, 0, (float) __ushort_as_half((uint16_t) head.at[0]) * (float) scale,
                              (float) __ushort_as_half((uint16_t) (head.at[0] >> 16)) * (float) minimum);
    }
};

// 128 bytes of low nibbles, 64 of high pairs of bits, a signed scale for each 16 elements, and a factor.
struct q6_k {
    static constexpr int ELEMENTS = 256;
    template <int N> static __device__ pack<float, N> decode(const char * block, unsigned index) {
        const unsigned half = index / 128, quarter = index / 32 % 4;
        const uint64_t low = read_bytes<N, 2>(block + (half * 64 + index % 64)) >> quarter / 2 * 4;
        const uint64_t high = read_bytes<N, 2>(block + (128 + half * 32 + index % 32)) >> quarter * 2;
        const int8_t multiple = ((const int8_t *) block)[192 + index / 16];
        const float scale = read_half(block + 208) * (float) multiple;
        return scale_bytes<N>((low & LOW_NIBBLES) | (high & LOW_PAIRS) << 4, 32, scale);
    }
};

// A float is a block of one.
template <typename T> struct unquantized {
    static constexpr int ELEMENTS = 1;
    template <int N> static __device__ pack<float, N> decode(const char * block, unsigned /*index*/) {
        return load_as<T, N>(block);
    }
};

template <typename Use> static void with_block_type(sp_encoding encoding, Use use) {
    switch (encoding) {
    case SP_ENCODING_Q8_0:
        return use(q8_0());
    case SP_ENCODING_Q4_0:
        return use(q4_0());
    case SP_ENCODING_Q4_K:
        return use(q4_k());
    case SP_ENCODING_Q6_K:
        return use(q6_k());
    default:
        return with_float_type(encoding, [&](auto value) { use(unquantized<decltype(value)>()); });
    }
}
