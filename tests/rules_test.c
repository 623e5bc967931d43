// The rules on layouts whose outcome on a GPU is known.
#include "base/text.h"
#include "rules/graph.h"
#include "runtime/ggml/adapter.h"
#include "tests/testing.h"

static struct ggml_context * ctx;

static const struct sp_target cpu = {.cpu = true}, cuda = {.cuda_arch = 90};
static const struct sp_target old_cuda = {.cuda_arch = 90, .missing = 1U << SP_CHANGE_CONCAT_TAKES_GAPS};

static void keep_first(const struct sp_violation * violation, void * context) {
    const char ** rule = context;
    if (!**rule && sp_violation_effect(violation) != SP_EFFECT_FALLS_BACK) {
        *rule =
            violation->is_silent ? sp_format("%s, silently", sp_violation_id(violation)) : sp_violation_id(violation);
    }
}

// The first rule that the node breaks, or "".
static const char * broken(struct sp_target target, const struct ggml_tensor * tensor) {
    const char * rule = "";
    struct sp_check check = {&target, keep_first, (void *) &rule};
    struct sp_neighbourhood storage;
    bool holds = sp_check_node(&check, sp_read_node(tensor, &storage));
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
    assert_string_equal(broken(cuda, ggml_mul_mat(ctx, matrix(GGML_TYPE_Q8_0, 64, 32), odd_rows)),
                        "cuda-mmq-stride, silently");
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
    const struct sp_target older = {.cuda_arch = 90,
                                    .missing = old_cuda.missing | 1U << SP_CHANGE_CONCAT_COUNTS_BLOCKS};
    assert_string_equal(broken(older, ggml_concat(ctx, packed, packed, 2)), "quantized-concat, silently");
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

static struct ggml_tensor * with_stride(struct ggml_tensor * parent, int64_t ne0, int64_t ne1, size_t elements) {
    return ggml_view_2d(ctx, parent, ne0, ne1, elements * ggml_element_size(parent), 0);
}

static void aborts_and_wrong_results_are_told_apart(void ** state) {
    (void) state;
    const char * expected[] = {"", "cuda-mmf-stride, silently", "cuda-mmf-stride", "cuda-mmf-stride", ""};
    for (size_t i = 0; i < SP_COUNT(expected); i++) {
        assert_string_equal(broken(cuda, ggml_mul_mat(ctx, f16(64, 32), with_stride(f32(68, 8), 64, 8, 64 + i))),
                            expected[i]);
    }
    struct ggml_tensor * gapped = with_stride(f32(16, 8), 8, 8, 16);
    assert_string_equal(broken(cuda, ggml_cpy(ctx, ggml_transpose(ctx, f32(8, 8)), gapped)), "cuda-copy, silently");
    assert_string_equal(broken(cuda, ggml_cpy(ctx, f32(8, 8), gapped)), "");
    assert_string_equal(broken(cuda, ggml_scale(ctx, gapped, 2)), "cuda-layout, silently");
    assert_string_equal(broken(cpu, ggml_scale(ctx, gapped, 2)), "cpu-layout");
    assert_string_equal(broken(cuda, ggml_sqr(ctx, gapped)), "cuda-layout");
    assert_string_equal(broken(cpu, ggml_sqr(ctx, gapped)), "");
    assert_string_equal(broken(cpu, ggml_rope(ctx, f32(9, 1), matrix(GGML_TYPE_I32, 1, 1), 8, 0)),
                        "cpu-layout, silently");
    assert_string_equal(broken(cpu, ggml_flash_attn_ext(ctx, f16(64, 1), f16(64, 8), f16(64, 8), NULL, 1, 0, 0)),
                        "cpu-type, silently");
    assert_string_equal(broken(cpu, ggml_dup(ctx, f16(INT32_MAX, 1))), "");
    assert_string_equal(broken(cpu, ggml_dup(ctx, f16(65536, 32768))), "cpu-index-width");
    assert_string_equal(broken(cuda, ggml_relu(ctx, gapped)), ""); // it falls back
    assert_string_equal(broken(cuda, ggml_add(ctx, f32(8, 8), f16(8, 8))), "cuda-type");
    assert_string_equal(broken(cuda, ggml_argsort(ctx, gapped, GGML_SORT_ORDER_ASC)), "cuda-layout");
    assert_string_equal(broken(cuda, ggml_mul_mat(ctx, matrix(GGML_TYPE_Q8_K, 256, 8), f32(256, 1))), "cuda-type");
}

static void only_certain_overlaps_are_flagged(void ** state) {
    (void) state;
    struct ggml_tensor * parent = f32(64, 1);
    assert_string_equal(broken(cpu, ggml_cpy(ctx, f32(8, 2), with_stride(parent, 8, 2, 7))), "overlapping-write");
    assert_string_equal(broken(cpu, ggml_cpy(ctx, f32(8, 2), with_stride(parent, 8, 2, 8))), "");
    assert_string_equal(broken(cpu, ggml_cpy(ctx, f32(8, 1), with_stride(parent, 8, 1, 0))), "");
    assert_string_equal(broken(cpu, ggml_cpy(ctx, with_stride(parent, 8, 2, 7), f32(8, 2))), "");
    assert_string_equal(broken(cpu, ggml_cpy(ctx, f32(1, 9), ggml_view_3d(ctx, parent, 1, 3, 3, 8, 12, 0))),
                        ""); // interleaved
    assert_string_equal(broken(cpu, ggml_cpy(ctx, f32(1, 9), ggml_view_3d(ctx, parent, 1, 3, 3, 8, 16, 0))),
                        "overlapping-write");
    assert_string_equal(broken(cpu, ggml_cpy(ctx, ggml_view_1d(ctx, parent, 8, 0), ggml_view_1d(ctx, parent, 8, 28))),
                        "overlapping-write");
    assert_string_equal(broken(cpu, ggml_cpy(ctx, ggml_view_1d(ctx, parent, 8, 0), ggml_view_1d(ctx, parent, 8, 32))),
                        "");
}

static struct ggml_tensor * attention(enum ggml_type type, int64_t n_kv, int64_t n_tokens) {
    struct ggml_tensor * cache = matrix(type, 128, n_kv);
    struct ggml_tensor * head = ggml_view_2d(ctx, cache, 64, n_kv, cache->nb[1], 0);
    return ggml_flash_attn_ext(ctx, f32(64, n_tokens), head, head, f16(n_kv, n_tokens), 1, 0, 0);
}

static struct ggml_tensor * experts(int64_t n_tokens) {
    return ggml_mul_mat_id(ctx, ggml_new_tensor_3d(ctx, GGML_TYPE_Q8_0, 64, 64, 16),
                           ggml_new_tensor_3d(ctx, GGML_TYPE_F32, 64, 1, n_tokens), matrix(GGML_TYPE_I32, 8, n_tokens));
}

static void mended_limits_hold_only_before_their_changes(void ** state) {
    (void) state;
    const struct {
        enum sp_change change;
        const char * rule;
        struct ggml_tensor *fails, *passes;
    } cases[] = {
        {SP_CHANGE_GET_ROWS_USES_GRID_X, "cuda-grid-limit", experts(8192), experts(8191)},
        {SP_CHANGE_DISPATCH_TESTS_STRIDES, "cuda-mmvf-stride",
         ggml_mul_mat(ctx, with_stride(f16(1025, 8), 256, 8, 1025), f32(256, 1)),
         ggml_mul_mat(ctx, with_stride(f16(1026, 8), 256, 8, 1026), f32(256, 1))},
        {SP_CHANGE_COPY_IS_64_BIT, "cuda-size-limit", ggml_cast(ctx, f32(131072, 4096), GGML_TYPE_F16),
         ggml_cast(ctx, f32(131071, 4096), GGML_TYPE_F16)},
        {SP_CHANGE_GATHER_LOOPS_OVER_ROWS, "cuda-grid-limit", attention(GGML_TYPE_Q8_0, 65536, 8),
         attention(GGML_TYPE_Q8_0, 65280, 8)},
        {SP_CHANGE_MASK_OFFSET_IS_64_BIT, "cuda-index-width", attention(GGML_TYPE_F16, 1 << 18, 8193),
         attention(GGML_TYPE_F16, 1 << 18, 8192)},
        {SP_CHANGE_MASK_SCAN_IS_64_BIT, "cuda-index-width", attention(GGML_TYPE_F16, 1 << 19, 8256),
         attention(GGML_TYPE_F16, 1 << 19, 8192)},
    };
    for (size_t i = 0; i < SP_COUNT(cases); i++) {
        struct sp_target before = {.cuda_arch = 90, .missing = 1U << cases[i].change};
        assert_string_equal(broken(before, cases[i].fails), cases[i].rule);
        assert_string_equal(broken(before, cases[i].passes), "");
        assert_string_equal(broken(cuda, cases[i].fails), "");
    }
}

static struct ggml_tensor * batch(enum ggml_type type, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3) {
    return ggml_new_tensor_4d(ctx, type, ne0, ne1, ne2, ne3);
}

static void a_batch_of_pointers_ends_with_its_grid(void ** state) {
    (void) state;
    struct sp_target before = {.cuda_arch = 90, .missing = 1U << SP_CHANGE_OUT_PROD_TAKES_POINTERS};
    for (int64_t n = 1048560; n <= 1048561; n++) {
        const char * rule = n % 16 ? "cuda-grid-limit" : "";
        struct ggml_tensor * outer = ggml_out_prod(ctx, f32(3, 3), batch(GGML_TYPE_F32, 3, 3, 1, n));
        assert_string_equal(broken(cuda, ggml_mul_mat(ctx, f32(3, 3), batch(GGML_TYPE_F32, 3, 20, n, 1))), rule);
        assert_string_equal(broken(cuda, outer), rule);
        assert_string_equal(broken(before, outer), "");
    }
}

static void the_cpu_needs_room_for_a_patch_and_rows_for_integers(void ** state) {
    (void) state;
    const struct sp_target on_cpu = {.cpu = 1};
    for (int64_t n = 466035; n <= 466036; n++) {
        struct ggml_tensor * node = ggml_conv_2d_direct(ctx, batch(GGML_TYPE_F32, 3, 3, n, 1),
                                                        batch(GGML_TYPE_F32, 3, 3, n, 1), 1, 1, 0, 0, 1, 1);
        assert_string_equal(broken(on_cpu, node), n % 2 ? "" : "division");
    }
    assert_string_equal(broken(on_cpu, ggml_cast(ctx, ggml_transpose(ctx, f16(2, 3)), GGML_TYPE_I32)), "cpu-layout");
    assert_string_equal(broken(on_cpu, ggml_cast(ctx, ggml_transpose(ctx, f32(2, 3)), GGML_TYPE_I32)), "");
}

static void the_old_cublas_path_passed_only_batches_in_place(void ** state) {
    (void) state;
    struct sp_target before = {.cuda_arch = 90, .missing = 1U << SP_CHANGE_CUBLAS_TAKES_STRIDES};
    assert_string_equal(broken(before, ggml_mul_mat(ctx, f16(3, 1), ggml_transpose(ctx, f32(1, 3)))), "");
    struct ggml_tensor * b = ggml_view_3d(ctx, f32(12, 1), 3, 2, 2, 4, 32, 0);
    assert_string_equal(broken(before, ggml_mul_mat(ctx, f16(3, 2), b)), ""); // b is gathered
    assert_string_equal(broken(before, ggml_mul_mat(ctx, f32(3, 2), b)), "cublas-leading-dimension");
}

// Until July 2025 it had no ids.
static void the_first_ssm_scan_has_six_operands(void ** state) {
    (void) state;
    for (int64_t d_state = 16; d_state <= 32; d_state *= 2) {
        struct ggml_tensor * scan = f32(256, 1);
        scan->op = GGML_OP_SSM_SCAN;
        for (int i = 0; i < 6; i++) {
            scan->src[i] = f32(d_state, 128);
        }
        assert_string_equal(broken(cpu, scan), "");
        assert_string_equal(broken(cuda, scan), d_state == 16 ? "" : "kernel-argument");
    }
}

int main(void) {
    ctx = ggml_init((struct ggml_init_params) {1 << 20, NULL, true});
    const struct CMUnitTest tests[] = {cmocka_unit_test(leading_dimensions_below_k_fail_only_on_cuda),
                                       cmocka_unit_test(valid_views_are_not_flagged),
                                       cmocka_unit_test(other_mul_mat_paths_have_their_own_needs),
                                       cmocka_unit_test(quantized_concat_follows_its_history),
                                       cmocka_unit_test(layouts_are_checked_at_their_edges),
                                       cmocka_unit_test(grids_end_at_65535),
                                       cmocka_unit_test(the_first_ssm_scan_has_six_operands),
                                       cmocka_unit_test(aborts_and_wrong_results_are_told_apart),
                                       cmocka_unit_test(only_certain_overlaps_are_flagged),
                                       cmocka_unit_test(mended_limits_hold_only_before_their_changes),
                                       cmocka_unit_test(a_batch_of_pointers_ends_with_its_grid),
                                       cmocka_unit_test(the_cpu_needs_room_for_a_patch_and_rows_for_integers),
                                       cmocka_unit_test(the_old_cublas_path_passed_only_batches_in_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
