"""`shapeproof shapes`."""
import json
import unittest

from program import LAYERS, ProgramTest


class Shapes(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("attention.h", LAYERS[0])
        self.write("model.c", LAYERS[1])

    def nodes(self, *words):
        return [node for node in json.loads(self.succeed_with("shapes", "model.c", "--format=json", *words))["nodes"] if node["op"] != "NONE"]

    def test_one_layer_has_its_lines_shapes_and_strides(self):
        lines = self.succeed_with("shapes", "model.c").splitlines()
        (heads,) = [line for line in lines if "heads-0 = " in line]
        self.assertRegex(heads, r"heads-0 = RESHAPE\(%\d+\) +f32 \[n_embd_head = 16, n_head = 4, n_tokens\] +nb \[4, 64, 256\] +attention.h:3 from model.c:14$")
        self.assertRegex("\n".join(lines), r"CONT.*nb \[4, 64, 64 \* n_tokens\]")
        self.assertIn("model.c: 7 of the graph's 21 nodes", lines)
        self.assertIn("  here         n_tokens = round_up(n_ubatch, n_seq_max)", lines)

    def test_json_has_each_node_once_or_all(self):
        folded, whole = self.nodes(), self.nodes("--all-layers", "--set", "n_ubatch=7", "--set", "n_seq_max=5")
        self.assertEqual([(node["op"], node["count"]) for node in folded], [(op, 3) for op in ["MUL_MAT", "RESHAPE", "PERMUTE", "CONT", "PERMUTE", "CONT", "RESHAPE"]])
        self.assertEqual([node["operands"][-1] for node in whole[1:]], [node["id"] for node in whole[:-1]])
        self.assertEqual((len(whole), whole[0]["ne"], whole[0]["formulas"]["ne"][1]), (21, [64, 10, 1, 1], "round_up(n_ubatch, n_seq_max)"))
        self.assertIn("ggml_mul_mat", whole[0]["source"])

    def test_it_narrows_to_a_file_or_a_name(self):
        self.assertEqual([node["op"] for node in self.nodes("--file", "attention.h")], ["MUL_MAT", "RESHAPE", "PERMUTE", "CONT"])  # the first is an operand
        self.assertEqual([node["name"] for node in self.nodes("--tensor", "heads-2") if node["op"] == "RESHAPE"][0], "heads-2")
        for words, cause in [(["--file", "other.c"], "no node from other.c"), (["--tensor", "Qcur"], "named Qcur"), (["--set", "n_ubatc=1"], "did you mean 'n_ubatch'")]:
            self.assert_error(cause, "model.c", *words, command="shapes")

    def test_a_call_that_aborts_is_shown_with_its_operands(self):
        text = self.succeed_with("shapes", "model.c", "--", "-DN_HEAD=5")
        self.assertRegex(text, r"ggml_reshape_3d\(%0\) +aborts +attention.h:3.*error \[element-count\]")
        self.assertIn("ends early   GGML_ASSERT", text)
        self.assert_error("builds no graph", self.harness("return 0;"), command="shapes")


unittest.main()
