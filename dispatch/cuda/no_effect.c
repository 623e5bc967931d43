// The calls that succeed and decide nothing. Without CUDA's headers, each can leave out its parameters.
#define SUCCEEDS(name)                                                                                                 \
    int name(void);                                                                                                    \
    int name(void) {                                                                                                   \
        return 0;                                                                                                      \
    }

// clang-format off
SUCCEEDS(cuDeviceGet)
SUCCEEDS(cublasCreate)
SUCCEEDS(cublasSetMathMode)
SUCCEEDS(cublasSetStream)
SUCCEEDS(cublasSetWorkspace)
SUCCEEDS(cudaDeviceGetPCIBusId)
SUCCEEDS(cudaEventCreateWithFlags)
SUCCEEDS(cudaEventRecord)
SUCCEEDS(cudaGetLastError)
SUCCEEDS(cudaMemset)
SUCCEEDS(cudaMemsetAsync)
SUCCEEDS(cudaSetDevice)
SUCCEEDS(cudaSetDeviceFlags)
SUCCEEDS(cudaStreamCreateWithFlags)
SUCCEEDS(cudaStreamWaitEvent)
// clang-format on
