// cuBLAS's three products, as plain loops that refuse what the real ones refuse or fault on.
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_INVALID_VALUE } cublasStatus_t;
typedef enum { CUDA_R_32F, CUDA_R_16F, CUDA_R_16BF } cudaDataType;
typedef enum { CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32 } cublasComputeType_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T } cublasOperation_t;
typedef enum { CUBLAS_GEMM_DEFAULT } cublasGemmAlgo_t;
typedef struct cublas * cublasHandle_t;

const char * cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasCreate(cublasHandle_t * handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void * workspace, size_t bytes);

#define GEMM_START                                                                                                     \
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void *alpha
#define GEMM_END cublasComputeType_t sums, cublasGemmAlgo_t algorithm

cublasStatus_t cublasGemmEx(GEMM_START, const void * a, cudaDataType type_a, int lda, const void * b,
                            cudaDataType type_b, int ldb, const void * beta, void * c, cudaDataType type_c, int ldc,
                            GEMM_END);
cublasStatus_t cublasGemmStridedBatchedEx(GEMM_START, const void * a, cudaDataType type_a, int lda, long long stride_a,
                                          const void * b, cudaDataType type_b, int ldb, long long stride_b,
                                          const void * beta, void * c, cudaDataType type_c, int ldc, long long stride_c,
                                          int batch, GEMM_END);
cublasStatus_t cublasGemmBatchedEx(GEMM_START, const void * const * a, cudaDataType type_a, int lda,
                                   const void * const * b, cudaDataType type_b, int ldb, const void * beta,
                                   void * const * c, cudaDataType type_c, int ldc, int batch, GEMM_END);

#ifdef __cplusplus
}
#endif
