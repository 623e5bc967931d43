#include "runtime/exec/plan/gemm.h"

#include "runtime/exec/plan/view.h"

static int64_t leading_dimension(const struct sp_view * matrix) {
    return matrix->ne[1] > 1 ? matrix->nb[1] / matrix->size : matrix->ne[0];
}

// Given pointers, cuBLAS cannot see their alignment, and takes it from the sizes.
static int64_t assumed_alignment(int64_t size, int64_t length, int64_t leading) {
    int64_t of_row = sp_alignment_of(size * length), of_stride = sp_alignment_of(size * leading);
    return of_row > of_stride ? of_row : of_stride;
}

bool sp_gemm_can_read(const struct sp_view * operand, enum sp_gemm_form form) {
    int64_t leading = leading_dimension(operand);
    return sp_view_has_dense_rows(operand) && leading >= operand->ne[0] && leading <= INT32_MAX &&
           (form != SP_GEMM_POINTERS ||
            sp_view_alignment(operand, 2) >= assumed_alignment(operand->size, operand->ne[0], leading));
}

static int64_t batch_of(const struct sp_view * view) {
    return view->ne[2] * view->ne[3];
}

// In elements, or -1 if one stride cannot lead from each matrix to the next.
static int64_t batch_stride(const struct sp_view * view, const struct sp_view * c) {
    if (batch_of(view) == 1) {
        return 0;
    }
    bool is_even = view->ne[2] == 1 || view->ne[3] == 1 || view->nb[3] == view->ne[2] * view->nb[2];
    return is_even && batch_of(view) == batch_of(c) ? view->nb[view->ne[2] == 1 ? 3 : 2] / view->size : -1;
}

enum sp_gemm_form sp_gemm_form_for(const struct sp_view * a, const struct sp_view * b, const struct sp_view * c) {
    bool has_strides = batch_stride(a, c) >= 0 && batch_stride(b, c) >= 0 && batch_stride(c, c) >= 0;
    return batch_of(c) == 1 ? SP_GEMM_PLAIN : has_strides ? SP_GEMM_STRIDED : SP_GEMM_POINTERS;
}

struct sp_launch sp_gemm_launch(enum sp_gemm_form form, struct sp_view a, struct sp_view b, struct sp_view c) {
    static const char * const names[] = {"cublasGemmEx", "cublasGemmStridedBatchedEx", "cublasGemmBatchedEx"};
    bool strided = form == SP_GEMM_STRIDED;
    return (struct sp_launch) {SP_ROUTINE_GEMM, names[form], .in = {a, b}, .out = c,
                               .gemm = {form, c.ne[0], c.ne[1], b.ne[0], leading_dimension(&a), leading_dimension(&b),
                                        leading_dimension(&c), strided ? batch_stride(&a, &c) : 0,
                                        strided ? batch_stride(&b, &c) : 0, strided ? batch_stride(&c, &c) : 0,
                                        .batch = batch_of(&c)}};
}

int64_t sp_gemm_matrix_offset(const struct sp_launch * launch, int operand, int64_t index) {
    const struct sp_view *c = &launch->out, *view = operand < 2 ? &launch->in[operand] : c;
    if (launch->gemm.form != SP_GEMM_POINTERS) {
        const int64_t strides[] = {launch->gemm.stride_a, launch->gemm.stride_b, launch->gemm.stride_c};
        return view->offset + index * strides[operand] * view->size;
    }
    return view->offset + index % c->ne[2] / (c->ne[2] / view->ne[2]) * view->nb[2] +
           index / c->ne[2] / (c->ne[3] / view->ne[3]) * view->nb[3];
}

static const char * operand_fault(const struct sp_plan * plan, const struct sp_launch * launch, int operand) {
    const struct sp_gemm_arguments * gemm = &launch->gemm;
    const struct sp_view * view = operand < 2 ? &launch->in[operand] : &launch->out;
    int64_t leading = (int64_t[]) {gemm->lda, gemm->ldb, gemm->ldc}[operand], length = operand < 2 ? gemm->k : gemm->m,
            n_rows = operand ? gemm->n : gemm->m;
    if (leading > INT32_MAX || n_rows > INT32_MAX || gemm->batch > INT32_MAX) {
        return "a size does not fit cuBLAS's 32 bits";
    }
    if (length < 1 || leading < length) {
        return "a leading dimension is below the length of a row";
    }
    int64_t last = sp_gemm_matrix_offset(launch, operand, gemm->batch - 1);
    if (last + ((n_rows - 1) * leading + length) * view->size > plan->buffers.items[view->buffer].bytes) {
        return "a matrix reaches past the end of its buffer";
    }
    // cuBLAS takes the result's alignment from its stride alone.
    int64_t alignment =
        gemm->form == SP_GEMM_POINTERS ? assumed_alignment(view->size, operand < 2 ? length : 1, leading) : view->size;
    return sp_view_alignment(view, 2) < alignment ? "a matrix is not aligned as cuBLAS assumes" : NULL;
}

const char * sp_gemm_fault(const struct sp_plan * plan, const struct sp_launch * launch) {
    const struct sp_gemm_arguments * gemm = &launch->gemm;
    const char * fault = NULL;
    for (int operand = 0; !fault && operand < 3; operand++) {
        fault = operand_fault(plan, launch, operand);
    }
    bool overlaps = !fault && gemm->form == SP_GEMM_STRIDED && gemm->stride_c < (gemm->n - 1) * gemm->ldc + gemm->m;
    return overlaps ? "the matrices of the result overlap" : fault;
}
