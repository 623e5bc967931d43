"""What reports say, and the demo."""
import unittest

from program import ROOT, ProgramTest

POOLING = str(ROOT / "testdata/mean_pooling.c")


def line_with(path, text):
    return next(i for i, line in enumerate(path.read_text().splitlines(), 1) if text in line)


class Reports(ProgramTest):
    def test_demo_finds_the_bug_and_proves_the_fix(self):
        run = self.shapeproof("demo")
        self.assertEqual(run.status, 0, run.errors)
        self.assertRegex(run.output, r"(?s)\[mul-mat-inner\].*pooling == mean and n_ubatch % n_seq_max != 0.*\nproved: ")

    def test_finding_names_the_line_the_tensors_and_the_settings(self):
        report = self.check(POOLING, "--set", "n_batch=512", "--set", "n_ubatch=512", "--set", "n_seq_max=5", verdict="failed")
        self.assertEqual(report["schema"], 1)
        (finding,) = report["findings"]
        self.assertEqual((finding["rule"], finding["line"]), ("mul-mat-inner", line_with(ROOT / POOLING, "ggml_mul_mat(")))
        self.assertTrue(finding["file"].endswith("testdata/mean_pooling.c"))
        self.assertEqual(finding["witness"], {"n_batch": 512, "n_ubatch": 512, "n_seq_max": 5})
        self.assertRegex(finding["condition"], r"^n_u?batch % n_seq_max != 0$")
        self.assertEqual([t["ne"][:2] for t in finding["tensors"]], [[512, 2560], [515, 5]])
        self.assertRegex(finding["tensors"][1]["formulas"]["ne"][0], r"^round_up\(n_u?batch, n_seq_max\)$")
        self.assertEqual(finding["rounded_at"]["line"], line_with(ROOT / POOLING, "n_seq_max - 1"))
        self.assertEqual(report["settings"][0]["fixed"], {"n_batch": "512", "n_ubatch": "512", "n_seq_max": "5"})
        working = {**finding["witness"], **finding["works_with"]}
        self.check(POOLING, *[f"--set={name}={value}" for name, value in working.items()], verdict="proved")

    def test_one_cause_is_one_finding_near_the_usual_values(self):
        (finding,) = self.check(POOLING, verdict="failed")["findings"]
        self.assertEqual(finding["witness"], {"n_batch": 2048, "n_ubatch": 512, "n_seq_max": 3})

    def test_many_regions_give_one_bound(self):
        (finding,) = self.check(str(ROOT / "testdata/node_budget.c"), verdict="failed")["findings"]
        self.assertEqual((finding["condition"], finding["works_with"]), ("n_ubatch >= 3201", {"n_ubatch": 3200}))
        self.assertIn("GGML_ASSERT", finding["message"])

    def test_view_is_shown_with_its_parent(self):
        run = self.shapeproof("check", str(ROOT / "testdata/view_overrun.c"))
        self.assertEqual(run.status, 1)
        self.assertRegex(run.output, r"(?s)\[view-bounds\]\n.*\n  view .* nb \[.*\] +offset \d+\n  parent .* made at ")

    def test_refusals_and_assumptions_are_shown(self):
        body = """int64_t n = sp_range("n", 1, 100);
            sp_assume(n != 7);
            if (n > 50) { fputs("too large\\n", stderr); exit(4); }
            return multiply(n, n == 7 ? 8 : n);"""
        report = self.check(self.harness(body), verdict="proved")
        (refusal,) = report["refusals"]
        self.assertEqual((refusal["status"], refusal["message"]), (4, "too large"))
        self.assertGreater(refusal["example"]["n"], 50)
        self.assertIn(f"sp_assume at h.c:{line_with(self.folder / 'h.c', 'sp_assume')} holds", report["assumptions"])

    def test_a_range_may_depend_on_another(self):
        body = 'int64_t a = sp_range("a", 1, 99), b = sp_range("b", a, 50); return multiply(b >= a && b <= 50, 1);'
        self.check(self.harness(body), verdict="proved")

    def test_unknown_names_the_line_that_pins(self):
        body = 'int64_t n = sp_range("n", 1, 1LL << 40);\nif (__builtin_cbrt(n) < 0) abort();\nreturn multiply(n, n);'
        report = self.check(self.harness(body), "--timeout", "1", verdict="unknown")
        self.assertEqual(report["undecided"][0]["line"], line_with(self.folder / "h.c", "cbrt"))
        self.assertIn("floating point", report["undecided"][0]["reason"])
        self.assertIn("assume", report["undecided"][0]["hint"])

    def test_a_failure_that_only_the_traced_run_shows_is_no_finding(self):
        body = 'sp_range("n", 1, 9); if (!getenv("SHAPEPROOF_POINT")) abort(); return multiply(1, 1);'
        report = self.check(self.harness(body), verdict="unknown")
        self.assertIn("native run", report["undecided"][0]["reason"])

    def test_crashes_are_findings(self):
        body = """int n = sp_range("n", 0, 99);
            if (n == 5) *(volatile int *) 0 = 1;
            (void) (100 / (n - 9));
            if (n == 11) __builtin_trap();
            return multiply(1, 1);"""
        findings = self.check(self.harness(body), verdict="failed")["findings"]
        self.assertEqual([(f["rule"], f["condition"]) for f in findings], [("crash", "n == 5"), ("division", "n == 9"), ("crash", "n == 11")])

    def test_users_text_stays_text(self):
        name = self.harness(r'if (sp_range("n", 1, 9) == 3) { fputs("\033[2J\"\xff\n", stderr); abort(); } return multiply(1, 1);', name='a "b" $(c).c')
        (finding,) = self.check(name, verdict="failed")["findings"]
        self.assertEqual((finding["file"], finding["message"]), (name, '\033[2J"?'))
        self.assertNotIn("\033", self.shapeproof("check", name).output)


unittest.main()
