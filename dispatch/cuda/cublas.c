// Holds each call of cuBLAS to its documented conditions, on the arguments that it really gets.
#include "dispatch/cuda/include/cublas_v2.h"
#include "dispatch/dispatch.h"
#include "tracer/abi/api.h"

// The pointers, the types and the strides of batches have no conditions that a shape can break.
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

struct product {
    cublasOperation_t op_a, op_b;
    int m, n, k, lda, ldb, ldc, count;
};

static void require_size(int size) {
    if (sp_trace_unwrapped(size) > INT32_MAX || size < 0) {
        sp_dispatch_fail(SP_RULE_CUBLAS_SIZE, "cuBLAS takes extents, and the number of matrices, from 0 to 2^31 - 1");
    }
}

// It is checked even where there is only one column.
static void require_matrix(int rows, int columns, int leading, const char * message) {
    if ((columns > 1) & (sp_trace_unwrapped(leading) > INT32_MAX)) {
        sp_dispatch_fail(SP_RULE_CUBLAS_SIZE, "cuBLAS takes leading dimensions below 2^31");
    }
    if (leading < rows || leading < 1) {
        sp_dispatch_fail(SP_RULE_CUBLAS_LEADING_DIMENSION, message);
    }
}

static cublasStatus_t check_product(struct product p) {
    bool turns_a = p.op_a != CUBLAS_OP_N, turns_b = p.op_b != CUBLAS_OP_N;
    require_size(p.m);
    require_size(p.n);
    require_size(p.k);
    require_size(p.count);
    require_matrix(turns_a ? p.k : p.m, turns_a ? p.m : p.k, p.lda,
                   turns_a ? "cuBLAS needs lda >= k" : "cuBLAS needs lda >= m");
    require_matrix(turns_b ? p.n : p.k, turns_b ? p.k : p.n, p.ldb,
                   turns_b ? "cuBLAS needs ldb >= n" : "cuBLAS needs ldb >= k");
    require_matrix(p.m, p.n, p.ldc, "cuBLAS needs ldc >= m");
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemm(SP_GEMM, const float * alpha, const float * a, int lda, const float * b, int ldb,
                           const float * beta, float * c, int ldc) {
    return check_product((struct product) {op_a, op_b, m, n, k, lda, ldb, ldc, 1});
}

cublasStatus_t cublasSgemmBatched(SP_GEMM, const float * alpha, const float * const * a, int lda,
                                  const float * const * b, int ldb, const float * beta, float * const * c, int ldc,
                                  int count) {
    return check_product((struct product) {op_a, op_b, m, n, k, lda, ldb, ldc, count});
}

cublasStatus_t cublasSgemmStridedBatched(SP_GEMM, const float * alpha, const float * a, int lda, long long stride_a,
                                         const float * b, int ldb, long long stride_b, const float * beta, float * c,
                                         int ldc, long long stride_c, int count) {
    return check_product((struct product) {op_a, op_b, m, n, k, lda, ldb, ldc, count});
}

cublasStatus_t cublasGemmEx(SP_GEMM, const void * alpha, const void * a, cudaDataType type_a, int lda, const void * b,
                            cudaDataType type_b, int ldb, const void * beta, void * c, cudaDataType type_c, int ldc,
                            cublasComputeType_t type, cublasGemmAlgo_t algorithm) {
    return check_product((struct product) {op_a, op_b, m, n, k, lda, ldb, ldc, 1});
}

cublasStatus_t cublasGemmBatchedEx(SP_GEMM, const void * alpha, const void * const * a, cudaDataType type_a, int lda,
                                   const void * const * b, cudaDataType type_b, int ldb, const void * beta,
                                   void * const * c, cudaDataType type_c, int ldc, int count, cublasComputeType_t type,
                                   cublasGemmAlgo_t algorithm) {
    return check_product((struct product) {op_a, op_b, m, n, k, lda, ldb, ldc, count});
}

cublasStatus_t cublasGemmStridedBatchedEx(SP_GEMM, const void * alpha, const void * a, cudaDataType type_a, int lda,
                                          long long stride_a, const void * b, cudaDataType type_b, int ldb,
                                          long long stride_b, const void * beta, void * c, cudaDataType type_c, int ldc,
                                          long long stride_c, int count, cublasComputeType_t type,
                                          cublasGemmAlgo_t algorithm) {
    return check_product((struct product) {op_a, op_b, m, n, k, lda, ldb, ldc, count});
}

cublasStatus_t cublasStrsmBatched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,
                                  cublasOperation_t op, cublasDiagType_t diagonal, int m, int n, const float * alpha,
                                  const float * const * a, int lda, float * const * b, int ldb, int count) {
    int order = side == CUBLAS_SIDE_LEFT ? m : n;
    require_size(m);
    require_size(n);
    require_size(count);
    require_matrix(order, order, lda, "cuBLAS needs lda to be at least the triangle's side");
    require_matrix(m, n, ldb, "cuBLAS needs ldb >= m");
    return CUBLAS_STATUS_SUCCESS;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
