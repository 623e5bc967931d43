"""The audit and the certificate: checks of a proof that do not rest on the prover."""
import re
import unittest

from program import ROOT, ProgramTest
from smt import answers

HIDDEN = """static int64_t width(int64_t n) { return %s; }"""
LIE = "version: 1\nharness: h.c\nassume: [{functions: [width], results: independent, reason: it is always 8}]\n"


class Audit(ProgramTest):
    def lie(self, expression, use="multiply(8, width(n))"):
        self.write(".shapeproof.yaml", LIE)
        self.harness(f'int64_t n = sp_range("n", 1, 100000); return {use};', HIDDEN % expression)

    def test_a_wrong_assumption_is_caught_by_default(self):
        self.lie("n > 50 ? 9 : 8")
        self.check("--audit=0", verdict="proved")
        reason = self.check(verdict="unknown")["undecided"][0]["reason"]
        self.assertGreater(int(re.search(r"a native run fails at n=(\d+), where the analysis says that it passes", reason)[1]), 50)

    def test_the_ends_of_a_range_are_tried(self):
        self.lie("n == 100000 ? 9 : 8")
        self.assertIn("n=100000,", self.check("--audit=30", verdict="unknown")["undecided"][0]["reason"])

    def test_a_refusal_that_was_not_foreseen_voids_the_proof_too(self):
        self.lie("n > 50", "width(n) || multiply(1, 1)")
        self.assertIn("is refused", self.check(verdict="unknown")["undecided"][0]["reason"])

    def test_a_run_that_the_machine_has_no_memory_for_is_not_counted(self):
        reserve = """#include <stdlib.h>
            #include <sys/resource.h>
            static char * reserve(int64_t n) {
                if (n > 50) setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30});
                return malloc(n > 50 ? 1L << 31 : 1);
            }"""
        self.write(".shapeproof.yaml", LIE.replace("width", "reserve").replace("it is always 8", "it succeeds"))
        for use in ["if (!reserve(n)) abort();", "if (!reserve(n)) return 1;", "*reserve(n) = 0;"]:
            with self.subTest(use=use):
                self.harness(f'int64_t n = sp_range("n", 1, 53); {use} return multiply(1, 1);', reserve)
                self.assertEqual(self.check("--audit=53", verdict="proved")["stats"]["audited"], 50)

    def test_a_true_proof_stands_and_no_point_is_outside_its_ranges(self):
        name = self.harness("""int64_t a = sp_range("a", 1, 999), b = sp_range("b", a, 500);
            sp_assume(a % 3);
            if (a > 400) return 1;
            return multiply(1, 1 + (a > b || a % 3 == 0 || (a > 9 && a < 100)));""")
        self.assertEqual(self.check(name, "--set=a=1..9, 100..999", "--audit=200", verdict="proved")["stats"]["audited"], 200)
        self.assert_error("--audit -1: give a number", name, "--audit=-1")


class Certificate(ProgramTest):
    def certificate(self, *words):
        self.check(*words, "--certificate=covering.smt2")
        return (self.folder / "covering.smt2").read_text()

    def test_cvc5_confirms_a_covering_and_misses_any_region_that_is_taken_out(self):
        script = self.certificate(str(ROOT / "testdata/mean_pooling.c"), "--set=n_seq_max=1..6")
        self.assertEqual(set(answers(script)), {"unsat"})
        regions = re.search(r"; passing or refused\n(.*)\n ; failing\n(.*)\n", script)
        self.assertTrue(regions[1] and regions[2])
        for name in (regions[1] + regions[2]).split():
            self.assertIn("sat", answers(script.replace(regions[0], re.sub(rf" {name}\b", "", regions[0]))), name)

    def test_choices_assumptions_and_undecided_parts_are_in_it(self):
        name = self.harness("""int kind = sp_choice("kind", (const char *[]){"a", "b", NULL});
            int64_t n = sp_range("n", -50, 50), m = kind ? sp_range("m", n, 40) : 1;
            sp_assume(n % 7);
            if (n * m > 900) sp_undecided("large");
            return multiply(1, 1);""")
        script = self.certificate(name)
        self.assertEqual(set(answers(script)), {"unsat"})
        self.assertIn("sat", answers(re.sub(r"; undecided\n.*", "", script)))
        self.assertEqual(answers(self.certificate(self.harness("return multiply(1, 1);"))), ["unsat"])


unittest.main()
