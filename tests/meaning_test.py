"""Graphs that are valid and wrong: axes, losses and indices."""
import unittest

from program import NOTATION, START, ProgramTest, holds

SIZES = 'int64_t n_tokens = sp_range("n_tokens", 1, 300), n_seqs = sp_range("n_seqs", 1, 8);'
PROJECTED = "struct ggml_tensor * x = ggml_mul_mat(ctx, F32(16, 96), F32(16, n_tokens, n_seqs));"
LOOKUP = """#include <ggml-cpu.h>
#include <stdlib.h>
int main(int count, char ** words) {
    struct ggml_context * ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, false});
    struct ggml_cgraph * graph = ggml_new_graph(ctx);
    struct ggml_tensor * ids = ggml_new_tensor_1d(ctx, GGML_TYPE_I32, 3), * table = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 8, 5);
    ggml_build_forward_expand(graph, ggml_get_rows(ctx, table, ids));
    ggml_build_forward_expand(graph, ggml_cont(ctx, ggml_view_2d(ctx, table, 8, 3, 24, 0)));
    for (int i = 1; i < count; i++) {
        ggml_set_i32(ids, 0);
        ggml_set_i32_1d(ids, 2, atoi(words[i]));
        ggml_graph_compute_with_ctx(ctx, graph, 1);
    }
}
"""


class Meaning(ProgramTest):
    def findings(self, result, before=PROJECTED):
        report = self.check(self.harness(f"{SIZES} {START} {before} ggml_build_forward_expand(graph, {result});", NOTATION))
        self.assertIn(report["verdict"], ["proved", "failed"], report)
        return report["findings"]

    def assert_finds(self, rule, condition, *build):
        (finding,) = self.findings(*build)
        self.assertEqual(finding["rule"], rule)
        self.assertTrue(holds(condition, finding["witness"]), finding)
        return finding

    def test_a_permutation_that_is_not_undone_mixes_sequences(self):
        swapped = "ggml_cont_4d(ctx, ggml_permute(ctx, x, 0, 2, 1, 3), 32, 3, %s)"
        finding = self.assert_finds("reshape-axes", "n_tokens > 1 && n_seqs > 1", swapped % "n_tokens, n_seqs")
        self.assertIn("sequences and tokens", finding["message"])
        self.assertEqual(self.findings(swapped % "n_seqs, n_tokens"), [])

    def test_a_recurrent_result_is_outputs_and_then_states(self):
        block = """struct ggml_tensor * x = F32(8, 2, n_tokens * n_seqs), * y = ggml_rwkv_wkv6(ctx, x, x, x, F32(8, 2), x, F32(128, n_seqs));
            size_t border = 16 * n_tokens * n_seqs * sizeof(float);"""
        states = "ggml_cont(ctx, ggml_view_2d(ctx, y, 128, n_seqs, %s, %s))"
        self.assertEqual(self.findings(states % (512, "border"), block), [])
        self.assertIn("into its states", self.assert_finds("view-axes", "1", states % (512, "border / 2"), block)["message"])
        self.assertIn("overlaps", self.assert_finds("view-axes", "n_seqs > 1", states % (256, "border"), block)["message"])

    def test_a_stride_of_one_element_is_no_stride_between_sequences(self):
        rows = "struct ggml_tensor * x = F32(96, n_seqs);"
        self.assert_finds("view-axes", "n_seqs > 1", "ggml_cont(ctx, ggml_view_2d(ctx, x, 32, n_seqs, x->nb[0], 0))", rows)
        self.assertEqual(self.findings("ggml_cont(ctx, ggml_view_2d(ctx, x, 32, n_seqs, x->nb[1], 0))", rows), [])

    def test_each_slice_of_a_stack_is_read(self):
        stack = """struct ggml_tensor * x = ggml_mul(ctx, ggml_repeat(ctx, F32(16, n_tokens), F32(16, n_tokens, 3)), F32(16, 1, 3));
            #define SLICE(i) ggml_view_2d(ctx, x, 16, n_tokens, x->nb[1], i * x->nb[2])
            """
        sum_of = "ggml_add(ctx, ggml_add(ctx, SLICE(0), SLICE(1)), SLICE(%d))"
        self.assertEqual(self.findings(sum_of % 2, stack), [])
        self.assertIn("slice 2 of the 3", self.assert_finds("unread-channels", "1", sum_of % 1, stack)["message"])

    def test_chunks_that_a_loop_joins_may_be_cut_back(self):
        chunks = """int64_t n_chunks = (n_tokens + 63) / 64; struct ggml_tensor * x = NULL,
            * padded = ggml_reshape_4d(ctx, ggml_pad(ctx, F32(8, n_tokens, n_seqs), 0, 64 * n_chunks - n_tokens, 0, 0), 8, 64, n_chunks, n_seqs);
            for (int64_t i = 0; i < n_chunks; i++) {
                struct ggml_tensor * one = ggml_relu(ctx, ggml_view_4d(ctx, padded, 8, 64, 1, n_seqs, padded->nb[1], padded->nb[2], padded->nb[3], i * padded->nb[2]));
                x = x ? ggml_concat(ctx, x, one, 2) : one;
            }"""
        self.assertEqual(self.findings("ggml_cont(ctx, ggml_view_3d(ctx, x, 8, n_tokens, n_seqs, 32, 32 * 64 * n_chunks, 0))", chunks), [])

    def test_padded_chunks_may_be_cut_back(self):
        chunks = PROJECTED + """int64_t pad = (64 - n_tokens % 64) % 64, n_chunks = (n_tokens + pad) / 64;
            x = ggml_relu(ctx, ggml_reshape_4d(ctx, ggml_pad(ctx, x, 0, pad, 0, 0), 96, 64, n_chunks, n_seqs));"""
        cut = "ggml_cont(ctx, ggml_view_3d(ctx, x, 96, n_tokens, n_seqs, x->nb[1], %s, 0))"
        self.assertEqual(self.findings(cut % "x->nb[3]", chunks), [])
        self.assert_finds("view-axes", "n_seqs > 1 && n_tokens % 64 != 0", cut % "n_tokens * x->nb[1]", chunks)

    def test_the_last_separator_may_be_dropped(self):
        rows = PROJECTED + "x = ggml_concat(ctx, x, F32(96, 1, n_seqs), 1);"
        flat = "ggml_cont(ctx, ggml_view_2d(ctx, x, 96, %s, x->nb[1], 0))"
        self.assertEqual(self.findings(flat % "(n_tokens + 1) * n_seqs - 1", rows), [])
        self.assert_finds("view-axes", "n_seqs > 1", flat % "n_tokens * n_seqs", rows)

    def test_patches_may_be_cut_back_to_odd_sides(self):
        picture = """sp_assume(n_tokens > 1); // of a side of 1, half the channels are indeed never read
            int64_t w = (n_tokens + 1) / 2, h = (n_seqs + 1) / 2; struct ggml_tensor * x = ggml_mul_mat(ctx, F32(16, 4), F32(16, w, h));
            x = ggml_cont_2d(ctx, ggml_permute(ctx, ggml_reshape_4d(ctx, x, 2, 2, w, h), 0, 2, 1, 3), 2 * w, 2 * h);
            x = ggml_cont(ctx, ggml_view_2d(ctx, x, 2 * w, n_seqs, x->nb[1], 0));"""
        self.assertEqual(self.findings("ggml_cont(ctx, ggml_view_2d(ctx, x, n_tokens, n_seqs, x->nb[1], 0))", picture), [])

    def test_a_relative_shift_may_turn_its_rows(self):
        scores = "struct ggml_tensor * x = ggml_mul_mat(ctx, F32(16, n_tokens), F32(16, %s));"
        turned = "ggml_cont_2d(ctx, x, x->ne[1], x->ne[0])"
        self.assertEqual(self.findings(turned, scores % "2 * n_tokens - 1"), [])
        self.assertEqual([f["rule"] for f in self.findings(turned, scores % "2 * n_tokens + 3")], ["reshape-axes"])

    def test_a_part_that_is_taken_twice_leaves_another_unread(self):
        part = "ggml_view_3d(ctx, x, 48, n_tokens, n_seqs, x->nb[1], x->nb[2], %d)"
        finding = self.assert_finds("unread-channels", "n_tokens > 0", f"ggml_mul(ctx, {part % 0}, {part % 0})")
        self.assertIn("48 to 95", finding["message"])
        self.assertEqual(self.findings(f"ggml_mul(ctx, {part % 0}, {part % 192})"), [])

    def test_one_number_may_be_carried_in_a_padded_row(self):
        first = "ggml_cont(ctx, ggml_view_3d(ctx, x, %d, n_tokens, n_seqs, x->nb[1], x->nb[2], 0))"
        self.assertEqual(self.findings(first % 1), [])
        self.assert_finds("unread-channels", "n_tokens > 0", first % 2)

    def test_a_harness_says_what_it_expects(self):
        dropped = """struct ggml_tensor * norm = F32(16), * x = F32(16, n_tokens), * y = ggml_mul(ctx, x, norm);
            x = ggml_relu(ctx, n_seqs > 5 ? x : y); ggml_build_forward_expand(graph, x);"""
        self.assert_finds("unused-weight", "n_seqs > 5", "x", dropped + "sp_expect_in_graph(graph, norm);")
        self.assert_finds("output-rows", "n_tokens > 32", "x", dropped + "sp_expect_rows(x, n_tokens < 32 ? n_tokens : 32);")

    def test_a_reused_graph_must_equal_a_new_one(self):
        twice = """struct ggml_tensor * state = F32(16, 8), * other = F32(16, 8); struct ggml_cgraph * graphs[2];
            ggml_set_name(state, "state"), ggml_set_name(other, "other");
            for (int i = 0; i < 2; i++) {
                int64_t late = i && n_seqs > 5;
                ggml_build_forward_expand(graphs[i] = ggml_new_graph(ctx), %s);
            }
            sp_expect_same_graph(graphs[0], graphs[1]);"""
        for node, word in [("ggml_cont(ctx, ggml_view_1d(ctx, state, 16, late * 64))", "offset"),
                           ("ggml_relu(ctx, F32(16, n_tokens + late))", "extent"),
                           ("ggml_scale(ctx, state, late ? 2 : 3)", "parameter"),
                           ("ggml_relu(ctx, late ? state : other)", "another tensor"),
                           ("late ? ggml_relu(ctx, ggml_relu(ctx, state)) : ggml_relu(ctx, state)", "number of nodes")]:
            with self.subTest(word):
                self.assertIn(word, self.assert_finds("stale-graph", "n_seqs > 5", "state", twice % node)["message"])
        self.assertEqual(self.findings("state", twice % "ggml_relu(ctx, F32(16, n_tokens + 0 * late))"), [])

    def test_each_element_that_a_node_reads_of_an_input_was_written(self):
        filled = """static float data[12]; struct ggml_tensor * x = F32(4, 3); x->data = data; ggml_set_input(x);
            ggml_build_forward_expand(graph, ggml_relu(ctx, %s)); sp_poison_inputs(graph);
            for (int i = 0; i < (n_seqs > 5 ? 11 : 12); i++) data[i] = 0;
            sp_expect_inputs_written(graph);"""
        self.assert_finds("unwritten-input", "n_seqs > 5", "x", filled % "x")
        self.assertEqual(self.findings("x", filled % "ggml_view_2d(ctx, x, 4, 2, 16, 0)"), [])

    def test_an_allocation_of_a_fixed_size_can_be_guarded(self):
        read = "void * malloc(size_t); sp_guard_allocations(); volatile int * at = malloc(20); at[n_seqs > 5 ? %d : 0] = 1;"
        self.assertEqual(self.findings("F32(4)", read % 4), [])
        (finding,) = self.findings("F32(4)", read % 5)
        self.assertTrue(holds("n_seqs > 5", finding["witness"]), finding)

    def test_a_pool_may_be_freed_before_its_context(self):
        name = self.harness("""void * malloc(size_t), free(void *); static int32_t data[4];
            int64_t n_rows = sp_range("n_rows", 4, 9);
            void * pool = malloc(1 << 26);
            ctx = ggml_init((struct ggml_init_params){1 << 26, pool, true});
            struct ggml_tensor * ids = I32(4);
            ids->data = data;
            ggml_build_forward_expand(ggml_new_graph(ctx), ggml_get_rows(ctx, F32(8, n_rows), ids));
            free(pool);
            ggml_free(ctx);
            return 0;""", NOTATION)
        self.check(name, verdict="proved")

    def test_ids_count_only_until_their_graph_is_computed(self):
        body = """int64_t n_rows = sp_range("n_rows", 4, 9);
            ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, false});
            struct ggml_cgraph * graph = ggml_new_graph(ctx), * other = ggml_new_graph(ctx);
            struct ggml_tensor * ids = ggml_set_i32(I32(4), 0);
            ggml_build_forward_expand(graph, ggml_get_rows(ctx, F32(8, n_rows), ids));
            ggml_build_forward_expand(other, ggml_sqr(ctx, F32(8)));
            ggml_graph_compute_with_ctx(ctx, graph, 1);
            *(int32_t *) ids->data = 9;
            ggml_graph_compute_with_ctx(ctx, %s, 1);
            return 0;"""
        self.check(self.harness(body % "other", "#include <ggml-cpu.h>" + NOTATION), verdict="proved")
        self.assertNotEqual(self.check(self.harness(body % "graph", "#include <ggml-cpu.h>" + NOTATION))["verdict"], "proved")

    def test_ids_of_an_earlier_graph_in_the_same_memory_are_forgotten(self):
        name = self.harness("""static char pool[1 << 20]; static int32_t data[4];
            int64_t n_rows = sp_range("n_rows", 4, 9);
            for (int round = 0; round < 2; round++) {
                struct ggml_context * old = ctx;
                ctx = ggml_init((struct ggml_init_params){sizeof pool, pool, true});
                ggml_free(old);
                struct ggml_tensor * table = F32(8, n_rows), * ids = round ? ggml_cast(ctx, F32(4), GGML_TYPE_I32) : (F32(4), I32(4));
                ids->data = data;
                ggml_build_forward_expand(ggml_new_graph(ctx), ggml_get_rows(ctx, table, ids));
            }
            data[0] = 99;""", NOTATION)
        self.check(name, verdict="proved")

    def test_a_running_program_is_stopped_by_a_real_index_and_never_by_a_guess(self):
        self.write("lookup.c", LOOKUP)
        program = self.build("lookup.c")
        self.assertEqual(self.shapeproof("run", "--", program, "0", "4").status, 0)
        for wrong in ["5", "-1"]:
            run = self.shapeproof("run", "--", program, "4", wrong)
            self.assertEqual((run.status, "[index-range]" in run.errors), (1, True), run.errors)


unittest.main()
