// EMULATOR_FAULT plants a fault in each product, to show that the executor finds it: "wrong", "unwritten" or "stray".
#include <cublas_v2.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

struct cublas {
    cudaStream_t stream;
};

struct product {
    cudaDataType type;
    int64_t m, n, k, lda, ldb, ldc;
};

static int64_t size_of(cudaDataType type) {
    return type == CUDA_R_32F ? 4 : 2;
}

static std::vector<float> read_matrix(const product & p, const void * matrix, int64_t n_rows, int64_t leading) {
    std::vector<float> values;
    for (int64_t i = 0; i < n_rows * p.k; i++) {
        const int64_t at = i / p.k * leading + i % p.k;
        values.push_back(p.type == CUDA_R_32F   ? ((const float *) matrix)[at]
                         : p.type == CUDA_R_16F ? (float) ((const __half *) matrix)[at]
                                                : (float) ((const __nv_bfloat16 *) matrix)[at]);
    }
    return values;
}

static bool has_fault(const char * kind) {
    const char * planted = getenv("EMULATOR_FAULT");
    return planted && strcmp(planted, kind) == 0;
}

static void multiply(const product & p, const void * a, const void * b, float * c) {
    const std::vector<float> rows = read_matrix(p, a, p.m, p.lda), columns = read_matrix(p, b, p.n, p.ldb);
    for (int64_t i = has_fault("unwritten"); i < p.m * p.n; i++) {
        float sum = 0;
        for (int64_t j = 0; j < p.k; j++) {
            sum += rows[(size_t) (i % p.m * p.k + j)] * columns[(size_t) (i / p.m * p.k + j)];
        }
        c[i / p.m * p.ldc + i % p.m] = sum;
    }
    c[0] += has_fault("wrong") ? 10 : 0;
    if (has_fault("stray")) {
        c[p.n * p.ldc] = 0;
    }
}

static cublasStatus_t queue(cublasHandle_t handle, const product & p, bool is_usual,
                            const std::function<void()> & work) {
    if (!is_usual || std::min(p.lda, p.ldb) < std::max<int64_t>(1, p.k) || p.ldc < p.m) {
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    emulator_queue(handle->stream, work);
    return CUBLAS_STATUS_SUCCESS;
}

#define IS_USUAL                                                                                                       \
    (op_a == CUBLAS_OP_T && op_b == CUBLAS_OP_N && *(const float *) alpha == 1 && *(const float *) beta == 0 &&        \
     type_a == type_b && type_c == CUDA_R_32F && (sums == CUBLAS_COMPUTE_32F || type_a == CUDA_R_32F) &&               \
     algorithm == CUBLAS_GEMM_DEFAULT)

cublasStatus_t cublasGemmStridedBatchedEx(GEMM_START, const void * a, cudaDataType type_a, int lda, long long stride_a,
                                          const void * b, cudaDataType type_b, int ldb, long long stride_b,
                                          const void * beta, void * c, cudaDataType type_c, int ldc, long long stride_c,
                                          int batch, GEMM_END) {
    const product p = {type_a, m, n, k, lda, ldb, ldc};
    return queue(handle, p, IS_USUAL, [=] {
        for (int i = 0; i < batch; i++) {
            multiply(p, (const char *) a + i * stride_a * size_of(p.type),
                     (const char *) b + i * stride_b * size_of(p.type), (float *) c + i * stride_c);
        }
    });
}

cublasStatus_t cublasGemmEx(GEMM_START, const void * a, cudaDataType type_a, int lda, const void * b,
                            cudaDataType type_b, int ldb, const void * beta, void * c, cudaDataType type_c, int ldc,
                            GEMM_END) {
    return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, 0, b, type_b, ldb, 0, beta, c,
                                      type_c, ldc, 0, 1, sums, algorithm);
}

cublasStatus_t cublasGemmBatchedEx(GEMM_START, const void * const * a, cudaDataType type_a, int lda,
                                   const void * const * b, cudaDataType type_b, int ldb, const void * beta,
                                   void * const * c, cudaDataType type_c, int ldc, int batch, GEMM_END) {
    const product p = {type_a, m, n, k, lda, ldb, ldc};
    const uintptr_t alignment = k % 8 == 0 ? 16 : k % 2 == 0 ? 4 : 2;
    return queue(handle, p, IS_USUAL, [=] {
        for (int i = 0; i < batch; i++) {
            if (((uintptr_t) a[i] | (uintptr_t) b[i]) % alignment != 0) {
                abort();
            }
            multiply(p, a[i], b[i], (float *) c[i]);
        }
    });
}

const char * cublasGetStatusString(cublasStatus_t /*status*/) {
    return "an argument is not valid";
}

cublasStatus_t cublasCreate(cublasHandle_t * handle) {
    *handle = new cublas{};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    delete handle;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    handle->stream = stream;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t /*handle*/, void * /*workspace*/, size_t /*bytes*/) {
    return CUBLAS_STATUS_SUCCESS;
}
