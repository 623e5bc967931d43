"""A verdict for each architecture, time for each, and the coverage of the source."""
import unittest

from program import ProgramTest

ARCH = 'int arch = sp_choice("arch", (const char *[]){"good", "bad", "unloadable", "slow", "idle", NULL});\n'
BODY = ARCH + """if (arch == 2) sp_undecided("it does not load");
    int64_t n = sp_range("n", 1, 1 << 24), sum = 0;
    if (arch == 3) for (int64_t i = 0; i < n % 4096; i++) sum += (int64_t) (n * 0.5) & 1;
    return arch == 4 ? 0 : multiply(8, 8 + (arch == 1 && n > 100));"""

CALLS = """struct ggml_context * ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    int64_t n = sp_range("n", 1, 99);
    struct ggml_tensor * a = ggml_new_tensor_1d(ctx, GGML_TYPE_F32, n); // ggml_cont(ctx, a)
    a = n > 200 ? ggml_sqr(ctx, a) : ggml_sqrt(ctx, a);
    a = ggml_reshape_2d(ctx, a, n / 2, 2);
    ggml_build_forward_expand(ggml_new_graph(ctx), a);"""


class Architectures(ProgramTest):
    def verdicts(self, report):
        return {a["name"]: (a["verdict"], a["undecided"]) for a in report["architectures"]}

    def test_one_slow_architecture_does_not_take_the_time_of_the_others(self):
        self.write(".shapeproof.yaml", f"version: 1\nharness: {self.harness(BODY)}\ntimeout_each: 2\n")
        report = self.check("--arch", "all", verdict="failed")
        self.assertEqual(self.verdicts(report), {"good": ("proved", None), "bad": ("failed", None), "unloadable": ("unknown", "it does not load"),
                                                 "slow": ("unknown", "the time ran out"), "idle": ("unknown", "no point builds a graph")})
        self.assertEqual(report["findings"][0]["architectures"], ["bad"])
        self.assertIn("  in           1 architecture: bad\n", self.shapeproof("check", "--arch", "good,bad").output)

    def test_an_architecture_that_builds_no_graph_is_no_proof(self):
        report = self.check(self.harness(BODY), "--arch", "good,idle", verdict="unknown")
        self.assertEqual([u["part"] for u in report["undecided"]], ["arch=idle"])

    def test_an_undecided_part_names_only_its_own_labels(self):
        report = self.check(self.harness(ARCH + 'if (arch % 4 == 0) sp_undecided("no"); return multiply(1, 1);'), verdict="unknown")
        self.assertEqual(report["undecided"][0]["part"], "2 parts of arch=good,idle")

    def test_among_many_architectures_the_condition_is_that_of_the_witness(self):
        body = ARCH + 'int64_t n = sp_range("n", 1, 999); return multiply(8, 8 + (arch == %s && n > 100 * arch));'
        self.assertEqual(self.check(self.harness(body % "3"), verdict="failed")["findings"][0]["condition"], "n >= 301 and arch == slow")
        finding = self.check(self.harness(body % "arch && arch"), verdict="failed")["findings"][0]
        self.assertEqual((finding["condition"], len(finding["architectures"])), ("n >= 101 and arch == bad, and at other points", 4))

    def test_bad_input_ends_the_check(self):
        self.assert_error("the file is damaged", self.harness(ARCH + 'if (arch == 3) sp_bad_input("the file is damaged"); return multiply(1, 1);'))

    def test_a_failure_that_only_the_stand_in_has_is_no_finding(self):
        report = self.check(self.harness("return multiply(1, 1 + sp_is_proving());"), verdict="unknown")
        self.assertIn("a native run of the same point did not", report["undecided"][0]["reason"])

    def test_coverage_tells_the_calls_apart(self):
        name = self.harness(CALLS)
        calls = self.check(name, "--coverage", verdict="failed")["coverage"]["calls"]
        self.assertEqual([(c["line"], c["callee"], c["status"]) for c in calls if c["line"] > 12],
                         [(17, "ggml_new_tensor_1d", "proved"), (18, "ggml_sqr", "unreached"), (18, "ggml_sqrt", "proved"), (19, "ggml_reshape_2d", "failed")])
        self.assertIn("h.c: 2 of 7 proved; failed at 19; unreached at 8,9,18\n", self.shapeproof("check", name, "--coverage").output)
        self.assertIsNone(self.check(name)["coverage"])

    def test_an_architecture_that_does_not_load_leaves_the_calls_of_the_others_proved(self):
        name = self.harness(ARCH + 'if (arch == 0) sp_undecided("no"); return multiply(1, 1);')
        self.assertEqual(self.check(name, "--coverage", verdict="unknown")["coverage"]["proved"], 3)

    def test_a_call_is_not_proved_while_some_of_its_points_are_undecided(self):
        name = self.harness('if (sp_range("n", 1, 9) > 5) sp_undecided("no"); return multiply(1, 1);')
        coverage = self.check(name, "--coverage", verdict="unknown")["coverage"]
        self.assertEqual((coverage["proved"], coverage["undecided"]), (0, 3))


if __name__ == "__main__":
    unittest.main()
