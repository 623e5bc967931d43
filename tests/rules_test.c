// The rules on layouts whose outcome on a GPU is known.
#include "base/text.h"
#include "rules/node.h"
#include "runtime/adapter.h"
#include "tests/testing.h"

static struct ggml_context * ctx;

static const struct sp_target cpu = {0, {true}}, cuda = {90, {true}}, old_cuda = {90, {false}};

static void keep_first(const struct sp_violation * violation, void * rule) {
    *(const char **) rule = **(const char **) rule ? *(const char **) rule : sp_rule_id(violation->rule);
}

// The first rule that the node breaks, or "".
static const char * broken(struct sp_target target, const struct ggml_tensor * tensor) {
    const char * rule = "";
    struct sp_check check = {&target, keep_first, (void *) &rule};
    struct sp_neighbourhood storage;
    const struct sp_tensor * node = sp_read_node(tensor, &storage);
    bool holds = sp_check_layout(&check, node) && sp_check_kernels(&check, node);
    assert_true(holds == !*rule);
    return rule;
}

static struct ggml_tensor * matrix(enum ggml_type type, int64_t ne0, int64_t ne1) {
    return ggml_new_tensor_2d(ctx, type, ne0, ne1);
}

static struct ggml_tensor * f32(int64_t ne0, int64_t ne1) {
    return matrix(GGML_TYPE_F32, ne0, ne1);
}

static struct ggml_tensor * f16(int64_t ne0, int64_t ne1) {
    return matrix(GGML_TYPE_F16, ne0, ne1);
}

static struct ggml_tensor * computed(enum ggml_type type, int64_t ne0, int64_t ne1) {
    return ggml_cast(ctx, f32(ne0, ne1), type);
}

static struct ggml_tensor * rows(struct ggml_tensor * parent, int64_t first, int64_t count) {
    return ggml_view_2d(ctx, parent, parent->ne[0], count, parent->nb[1], (size_t) first * parent->nb[1]);
}

static void leading_dimensions_below_k_fail_only_on_cuda(void ** state) {
    (void) state;
    struct ggml_tensor * nodes[] = {
        ggml_mul_mat(ctx, ggml_transpose(ctx, f16(1, 2)), f32(2, 1)),
        ggml_mul_mat(ctx, f16(3, 1), ggml_transpose(ctx, f32(1, 3))),
        ggml_mul_mat(ctx, f16(9, 2), ggml_view_2d(ctx, f32(3, 3), 9, 1, 12, 0)),
        ggml_mul_mat(ctx, ggml_view_2d(ctx, computed(GGML_TYPE_Q8_0, 32, 2), 64, 1, 34, 0), f32(64, 1)),
        ggml_mul_mat(ctx, f16(3, 2), ggml_view_3d(ctx, f32(12, 1), 3, 2, 2, 4, 32, 0)),
        ggml_mul_mat(ctx, f16(3, 2), ggml_view_2d(ctx, f32(3, 1), 3, 1, 0, 0)),
        ggml_mul_mat(ctx, ggml_transpose(ctx, f32(1, 2)), f32(2, 1)),
        ggml_mul_mat(ctx, ggml_transpose(ctx, f16(1, 2)), f32(2, 1)),
        ggml_mul_mat(ctx, f32(3, 1), ggml_transpose(ctx, f32(1, 3))),
        ggml_mul_mat(ctx, f32(3, 2), ggml_view_2d(ctx, f32(6, 1), 3, 2, 0, 0)),
        ggml_mul_mat(ctx, f16(4095, 64), ggml_transpose(ctx, f32(1, 4095))),
    };
    ggml_mul_mat_set_prec(nodes[0], GGML_PREC_F32);
    for (size_t i = 0; i < SP_COUNT(nodes); i++) {
        assert_string_equal(broken(cuda, nodes[i]), "cublas-leading-dimension");
        assert_string_equal(broken(cpu, nodes[i]), "");
    }
    assert_string_equal(broken(cuda, ggml_mul_mat(ctx, f16(4096, 64), ggml_transpose(ctx, f32(1, 4096)))),
                        "cuda-mmvf-stride");
}

static void valid_views_are_not_flagged(void ** state) {
    (void) state;
    struct ggml_tensor * nodes[] = {
        ggml_mul_mat(ctx, rows(f16(64, 16), 4, 8), rows(f32(64, 64), 8, 32)),
        ggml_mul_mat(ctx, rows(computed(GGML_TYPE_Q8_0, 64, 16), 4, 8), f32(64, 32)),
        ggml_mul_mat(ctx, rows(computed(GGML_TYPE_Q4_K, 256, 16), 4, 8), f32(256, 32)),
        ggml_mul_mat(ctx, rows(matrix(GGML_TYPE_IQ1_M, 256, 16), 4, 8), f32(256, 32)),
        ggml_mul_mat(ctx, f16(64, 8), ggml_permute(ctx, ggml_new_tensor_3d(ctx, GGML_TYPE_F32, 64, 2, 32), 0, 2, 1, 3)),
        ggml_mul_mat(ctx, f16(63, 8), ggml_permute(ctx, f32(63, 2), 0, 2, 1, 3)),
        ggml_mul_mat(ctx, matrix(GGML_TYPE_Q8_0, 64, 8), ggml_transpose(ctx, f32(1, 64))),
        ggml_mul_mat(ctx, ggml_view_2d(ctx, matrix(GGML_TYPE_Q8_0, 32, 2), 64, 1, 34, 0), f32(64, 1)),
        ggml_mul_mat(ctx, f16(3, 2), ggml_view_2d(ctx, f32(6, 1), 3, 2, 0, 0)),
        ggml_mul_mat(ctx, f16(3, 1), ggml_reshape_2d(ctx, ggml_transpose(ctx, f32(1, 3)), 3, 1)),
    };
    for (size_t i = 0; i < SP_COUNT(nodes); i++) {
        assert_string_equal(broken(cuda, nodes[i]), "");
    }
}

static void other_mul_mat_paths_have_their_own_needs(void ** state) {
    (void) state;
    struct ggml_tensor * odd_rows = ggml_view_2d(ctx, f32(65, 32), 64, 12, 65 * sizeof(float), 0);
    assert_string_equal(broken(cuda, ggml_mul_mat(ctx, f32(64, 32), odd_rows)), "cuda-mmf-stride");
    assert_string_equal(broken(cuda, ggml_mul_mat(ctx, matrix(GGML_TYPE_Q8_0, 64, 32), odd_rows)), "cuda-mmq-stride");
    assert_string_equal(broken(cpu, ggml_mul_mat(ctx, f32(64, 32), ggml_transpose(ctx, f32(4, 64)))),
                        "mul-mat-element-stride");
    assert_string_equal(broken(cuda, ggml_mul_mat(ctx, f32(64, 32), f32(64, 1LL << 31))), "cublas-size");
    struct ggml_tensor * wide = matrix(GGML_TYPE_IQ1_M, 512, 8);
    assert_string_equal(broken(cuda, ggml_mul_mat(ctx, ggml_view_2d(ctx, wide, 256, 8, wide->nb[1], 0), f32(256, 32))),
                        "cublas-conversion");
}

static void quantized_concat_follows_its_history(void ** state) {
    (void) state;
    struct ggml_tensor * packed = ggml_new_tensor_4d(ctx, GGML_TYPE_Q8_0, 64, 2, 2, 2);
    struct ggml_tensor * deep = ggml_new_tensor_4d(ctx, GGML_TYPE_Q8_0, 64, 2, 4, 2);
    struct ggml_tensor * gapped = ggml_view_4d(ctx, deep, 64, 2, 2, 2, deep->nb[1], deep->nb[2], deep->nb[3], 0);
    assert_string_equal(broken(old_cuda, ggml_concat(ctx, packed, packed, 2)), "");
    for (int dimension = 0; dimension < SP_DIMS; dimension++) {
        assert_string_equal(broken(old_cuda, ggml_concat(ctx, gapped, packed, dimension)), "quantized-concat");
        assert_string_equal(broken(cuda, ggml_concat(ctx, gapped, packed, dimension)), "");
    }
    struct ggml_tensor * square = matrix(GGML_TYPE_Q8_0, 64, 64);
    assert_string_equal(broken(cuda, ggml_concat(ctx, ggml_transpose(ctx, square), square, 1)), "quantized-concat");
}

static void layouts_are_checked_at_their_edges(void ** state) {
    (void) state;
    assert_string_equal(broken(cpu, ggml_view_2d(ctx, f32(8, 4), 4, 4, 32, 16)), "");
    assert_string_equal(broken(cpu, ggml_view_2d(ctx, f32(8, 4), 4, 4, 32, 20)), "view-bounds");
    assert_string_equal(broken(cpu, ggml_view_2d(ctx, f32(8, 4), 4, 3, 1ULL << 63, 0)), "view-bounds");
    assert_string_equal(broken(cpu, ggml_view_1d(ctx, matrix(GGML_TYPE_Q8_0, 64, 2), 32, 34)), "");
    assert_string_equal(broken(cpu, ggml_view_1d(ctx, matrix(GGML_TYPE_Q8_0, 64, 2), 32, 32)), "whole-blocks");
    assert_string_equal(broken(cpu, f32(1LL << 31, 1LL << 30)), "size-wrap");
    assert_string_equal(broken(cpu, f32(1LL << 31, (1LL << 30) - 1)), "");
    assert_string_equal(broken(cpu, f32(4, -1)), "size-wrap");
}

static void grids_end_at_65535(void ** state) {
    (void) state;
    assert_string_equal(broken(cuda, ggml_rms_norm(ctx, ggml_new_tensor_3d(ctx, GGML_TYPE_F32, 8, 1, 65535), 1)), "");
    struct ggml_tensor * node = ggml_rms_norm(ctx, ggml_new_tensor_3d(ctx, GGML_TYPE_F32, 8, 1, 65536), 1);
    assert_string_equal(broken(cuda, node), "cuda-grid-limit");
    assert_string_equal(broken(cpu, node), "");
}

int main(void) {
    ctx = ggml_init((struct ggml_init_params) {1 << 20, NULL, true});
    const struct CMUnitTest tests[] = {cmocka_unit_test(leading_dimensions_below_k_fail_only_on_cuda),
                                       cmocka_unit_test(valid_views_are_not_flagged),
                                       cmocka_unit_test(other_mul_mat_paths_have_their_own_needs),
                                       cmocka_unit_test(quantized_concat_follows_its_history),
                                       cmocka_unit_test(layouts_are_checked_at_their_edges),
                                       cmocka_unit_test(grids_end_at_65535)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
