#include <cuda_runtime.h>

#include <cstdlib>
#include <cstring>
#include <vector>

struct recording {
    bool is_capturing = false;
    std::vector<std::function<void()>> work;
};

void emulator_queue(cudaStream_t stream, const std::function<void()> & work) {
    stream->is_capturing ? stream->work.push_back(work) : work();
}

const char * cudaGetErrorString(cudaError_t /*error*/) {
    return "out of memory";
}

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp * properties, int /*device*/) {
    *properties = {"an emulated GPU", 9, 0};
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t * stream) {
    *stream = new recording;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void ** address, size_t bytes) {
    return posix_memalign(address, 256, bytes) == 0 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaFree(void * address) {
    free(address);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void * to, const void * from, size_t bytes, cudaMemcpyKind /*kind*/) {
    if (bytes) { // CUDA takes a null pointer then
        memcpy(to, from, bytes);
    }
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void * address, int byte, size_t bytes, cudaStream_t /*stream*/) {
    memset(address, byte, bytes);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    stream->is_capturing = true;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t * graph) {
    *graph = new recording(*stream);
    *stream = {};
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t * executable, cudaGraph_t graph, unsigned long long /*flags*/) {
    *executable = new recording(*graph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return cudaStreamDestroy(graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    return cudaStreamDestroy(executable);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    for (const auto & work : executable->work) {
        emulator_queue(stream, work);
    }
    return cudaSuccess;
}
