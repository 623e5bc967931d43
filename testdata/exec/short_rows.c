// Products that the CPU computes, and that make ggml give cuBLAS a leading dimension below k. One graph each.
#include "../case.h"

static struct ggml_context * ctx;

static struct ggml_tensor * matrix(enum ggml_type type, int64_t ne0, int64_t ne1) {
    return ggml_new_tensor_2d(ctx, type, ne0, ne1);
}

static struct ggml_tensor * column(enum ggml_type type, int64_t length) {
    return ggml_transpose(ctx, matrix(type, 1, length));
}

static struct ggml_tensor * as_one_row(struct ggml_tensor * rows) {
    return ggml_view_2d(ctx, rows, ggml_nelements(rows), 1, rows->nb[1], 0);
}

static struct ggml_tensor * multiply(struct ggml_tensor * a, struct ggml_tensor * b, const char * name) {
    struct ggml_tensor * product = ggml_set_name(ggml_mul_mat(ctx, a, b), name);
    ggml_build_forward_expand(ggml_new_graph(ctx), product);
    return product;
}

int main(void) {
    const enum ggml_type f32 = GGML_TYPE_F32, f16 = GGML_TYPE_F16;
    ctx = new_context();
    multiply(matrix(f16, 3, 1), column(f32, 3), "transposed b");
    ggml_mul_mat_set_prec(multiply(column(f16, 2), matrix(f32, 2, 1), "transposed a, precise"), GGML_PREC_F32);
    multiply(matrix(f16, 9, 2), as_one_row(matrix(f32, 3, 3)), "inherited stride");
    multiply(as_one_row(ggml_dup(ctx, matrix(GGML_TYPE_Q8_0, 32, 2))), matrix(f32, 64, 1), "inherited stride, q8_0");
    multiply(matrix(f16, 3, 2), ggml_view_3d(ctx, matrix(f32, 12, 1), 3, 2, 2, 4, 32, 0), "overlapping rows");
    multiply(matrix(f16, 3, 2), ggml_view_2d(ctx, matrix(f32, 3, 1), 3, 1, 0, 0), "one row, no stride");
    multiply(column(f32, 2), matrix(f32, 2, 1), "transposed a, f32");
    multiply(column(f16, 2), matrix(f32, 2, 1), "transposed a, f16");
    multiply(matrix(f32, 3, 1), column(f32, 3), "transposed b, f32");
    multiply(matrix(f32, 3, 2), ggml_view_2d(ctx, matrix(f32, 6, 1), 3, 2, 0, 0), "two rows, no stride");
    ggml_free(ctx);
    return 0;
}
