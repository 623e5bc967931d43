// CUB's device-wide algorithms, which choose their own launches.
#pragma once

#include <cuda_runtime_api.h>

#define SP_ALGORITHM(name)                                                                                             \
    template <typename... Arguments> static cudaError_t name(Arguments &&...) {                                        \
        return cudaSuccess;                                                                                            \
    }

namespace cub {
struct DeviceRadixSort {
    SP_ALGORITHM(SortPairs)
    SP_ALGORITHM(SortPairsDescending)
};

struct DeviceReduce {
    SP_ALGORITHM(Sum)
};

struct DeviceScan {
    SP_ALGORITHM(InclusiveSum)
};

using DeviceSegmentedRadixSort = DeviceRadixSort;
using DeviceSegmentedSort = DeviceRadixSort;
} // namespace cub
