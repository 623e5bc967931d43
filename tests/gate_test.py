"""Baselines, suppressions and typing slips: only what is new fails."""
import json
import random
import unittest

from program import PROGRAM, ROOT, ProgramTest

BASELINE = ".shapeproof-baseline.json"
# The limits come from the environment, so that one program stands for many versions of the code.
NUMBER = 'static int number(const char * name, int otherwise) { return getenv(name) ? atoi(getenv(name)) : otherwise; }'
BODY = """int arch = sp_choice("arch", (const char *[]){"one", "two", "three", NULL});
    int64_t n = sp_range("n", 1, 99);
    if (n < number("UNDECIDED", 0)) sp_undecided("too small");
    if (n == number("ABORT", 0)) abort();
    return multiply(8, 8 + (n > (arch == 1 ? number("TWO", 50) : number("LIMIT", 50))));"""


class Gate(ProgramTest):
    def judge(self, *words, **variables):
        run = self.execute(PROGRAM, "check", "h.c", "--format=json", *words, **{name: str(value) for name, value in variables.items()})
        report = json.loads(run.output)
        self.assertEqual(run.status, {"proved": 0, "passed": 0, "failed": 1, "error": 2, "unknown": 3}[report["verdict"]])
        return report

    def adopt(self, *words, **variables):
        self.harness(BODY, NUMBER)
        self.assertEqual(self.judge("--write-baseline", *words, **variables)["verdict"], "passed")

    def test_old_findings_pass_wherever_their_lines_move(self):
        self.adopt()
        self.edit("h.c", "static int multiply", "// a\r\n\nstatic int multiply")
        self.edit("h.c", "    ggml_build_forward_expand(ggml_new_graph(ctx), ", "\tggml_build_forward_expand( ggml_new_graph(ctx),")
        report = self.judge()
        self.assertEqual((report["verdict"], report["findings"], [(f["line"], f["accepted"]) for f in report["accepted"]]), ("passed", [], [(11, "baseline")]))
        self.assertEqual({a["verdict"] for a in report["architectures"]}, {"passed"})
        self.assertEqual(self.judge("--no-baseline")["verdict"], "failed")
        self.assertEqual([f["rule"] for f in self.judge(ABORT=7)["findings"]], ["abort"])

    def test_a_failing_set_may_shrink_but_not_grow(self):
        self.adopt()
        self.assertEqual(self.judge(LIMIT=60)["verdict"], "passed")
        self.assertEqual(self.judge(TWO=49)["findings"][0]["remark"], "the baseline has it, but not at arch=two n=50")
        self.assertEqual(self.judge("--set=n=1..100")["verdict"], "failed")
        mended = self.judge(LIMIT=99, TWO=99)
        self.assertEqual(mended["verdict"], "proved")
        self.assertIn("--write-baseline", mended["warnings"][0]["message"])

    def test_growth_agrees_with_every_point(self):
        self.harness("""int64_t a = sp_range("a", 1, 24), b = sp_range("b", 1, 6);
            return multiply(8, 8 + (a > number("A", 0) && (a % b == number("R", 0) || a * b > number("P", 0))));""", NUMBER)

        def failing(A, R, P):
            return {(a, b) for a in range(1, 25) for b in range(1, 7) if a > A and (a % b == R or a * b > P)}

        draw, seen = random.Random(6), set()
        for _ in range(3):
            old = {"A": draw.randint(3, 9), "R": draw.randint(0, 2), "P": draw.randint(10, 40)}
            self.judge("--write-baseline", **old)
            for _ in range(4):
                new = {"A": old["A"] + draw.choice([-1, 0, 3, 15]), "R": draw.choice([old["R"], 5]), "P": old["P"] + draw.choice([-1, 0, 9])}
                report, fresh = self.judge(**new), failing(**new) - failing(**old)
                seen.add(bool(fresh))
                self.assertEqual(report["verdict"] == "failed", bool(fresh), (old, new))
                for finding in report["findings"]:
                    self.assertIn(finding["remark"].split(" at ")[1], {f"a={a} b={b}" for a, b in fresh})
        self.assertEqual(seen, {True, False})

    def test_a_proof_that_became_unknown_is_new(self):
        self.adopt()
        self.assertEqual(self.judge(UNDECIDED=5)["verdict"], "unknown")
        self.adopt(UNDECIDED=5)
        self.assertEqual([self.judge(UNDECIDED=n)["verdict"] for n in [4, 5, 6]], ["passed", "passed", "unknown"])

    def test_writing_some_architectures_keeps_the_others(self):
        self.adopt("--arch=one")
        self.assertEqual([self.judge(TWO=n)["verdict"] for n in [50, 40]], ["passed", "failed"])
        self.adopt("--arch=two", TWO=40)
        self.assertEqual([self.judge(TWO=40, LIMIT=n)["verdict"] for n in [50, 45]], ["passed", "failed"])

    def test_the_first_version_of_the_file_opens_however_it_was_saved(self):
        self.harness(BODY, NUMBER)
        text = (ROOT / "testdata/baselines/version_1.json").read_text()
        self.write(BASELINE, "\ufeff" + text.replace("\n", "\r\n"))
        self.assertEqual([self.judge(UNDECIDED=5, LIMIT=n)["verdict"] for n in [50, 49]], ["passed", "failed"])
        for damaged, cause in [(text.replace('"version": 1', '"version": 2'), "has version 2"), (text[:200], BASELINE + ":"), ("[]", "no baseline"),
                               (text.replace("\n", "\n<<<<<<< ours\n", 1), "merge conflict"), (text.replace("pieces", "peaces"), "lacks")]:
            self.write(BASELINE, damaged)
            self.assertIn(cause, self.judge("--write-baseline")["error"])
            self.assertEqual((self.folder / BASELINE).read_text(), damaged)
        self.assertIn("cannot read absent.json", self.judge("--baseline=absent.json")["error"])

    def test_a_comment_with_a_reason_suppresses_one_rule_on_one_line(self):
        name = self.harness("""int64_t n = sp_range("n", 1, 9);
            const char * text = "// shapeproof: ignore[abort]";
            // shapeproof: ignore[abort] the caller never passes 1,
            // as its own tests show
            if (n == 1) abort();
            if (n == 2) abort(); /* Shapeproof:ignore [division, abort] - nor 2 */
            if (n == 3) abort();
            return multiply(1, 1);""")
        report = self.check(name, verdict="failed")
        self.assertEqual([f["condition"] for f in report["findings"]], ["n == 3"])
        self.assertEqual([f["remark"] for f in report["accepted"]], ["the caller never passes 1,", "nor 2"])
        self.assertEqual([(w["line"], w["message"]) for w in report["warnings"]], [(20, "unused suppression: this check has no [division] here")])
        self.check(name, "--set=n=1,2,4", verdict="passed")
        self.edit(name, " - nor 2", "")
        self.assert_error("h.c:20: a suppression needs a rule and a reason", name)

    def test_a_slip_gets_its_line_and_the_nearest_word(self):
        self.harness(BODY, NUMBER)
        for text, cause in [("harnes: h.c", ":2: unknown key 'harnes' (did you mean 'harness'?)"), ("harness: h.c\nRagnes: {}", ":3: unknown key 'Ragnes' (did you mean 'ranges'?)"),
                            ("harness: h.c\nranges:\n  arhc: one", ":4: unknown parameter 'arhc': the harness asks for arch, n (did you mean 'arch'?)"),
                            ("zebra: 1", "unknown key 'zebra'; the keys")]:
            self.write(".shapeproof.yaml", f"version: 1\n{text}\n")
            self.assert_error(cause)
        self.assert_error("did you mean '--baseline'", "--basline=x")


unittest.main()
