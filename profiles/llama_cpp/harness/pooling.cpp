// ggml works out a pooled size in floating point, which would be followed one value at a time.
#include <cstdint>

extern "C" int64_t sp_llama_size_pooled(int64_t size, int kernel, int stride, float padding) {
    constexpr int64_t exact_below = 1 << 22; // no rounding reaches the next whole number
    if (padding == 0 && stride > 0 && kernel >= 0 && size >= kernel && size < exact_below) {
        return (size - kernel) / stride + 1;
    }
    return static_cast<int64_t>(
        (static_cast<float>(size) + 2 * padding - static_cast<float>(kernel)) / static_cast<float>(stride) + 1);
}
