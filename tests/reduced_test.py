"""Harnesses on which the prover was seen to be wrong, each cut down to its cause."""
import unittest

from program import PROGRAM, ProgramTest


class Reduced(ProgramTest):
    def test_a_division_traps_even_if_its_form_gives_its_result(self):
        for division in ["n / same", "n % same", "(int) n / (int) same", "(unsigned) n % (unsigned) same", "zero / n", "zero % (int) n"]:
            with self.subTest(division=division):
                # A switch sends its block to the instruction selector that simplifies.
                name = self.harness(f'int64_t n = sp_range("n", -5, 5), same = n; int zero = 0; switch ({division}) {{ case 2: case 3: return 1; }} return multiply(1, 1);')
                (finding,) = self.check(name, "--audit=0", verdict="failed")["findings"]
                self.assertEqual((finding["rule"], finding["witness"]), ("division", {"n": 0}))

    def test_a_constant_with_no_value_is_undecided(self):
        for cause, body in [
            ("a division by zero", 'return multiply(1, 1) + (sp_range("n", 1, 9) == 7 && 5 % (8 >> 17) == 1);'),
            ("a division by zero", 'int k = sp_range("n", 1, 9) == 7 ? 5 / (8 >> 17) : multiply(1, 1); return k - k;'),
            ("a shift past the width", 'int k = 1; if (sp_range("n", 1, 9) == 7) k = 1 << 40; return multiply(k, k);'),
        ]:
            with self.subTest(body=body):
                (part,) = self.check(self.harness(body), verdict="unknown")["undecided"]
                self.assertIn(cause, part["reason"])

    def test_a_baseline_keeps_a_condition_of_nested_remainders(self):
        euclid = "static int64_t common(uint64_t x, uint64_t y) { return y ? common(y, x % y) : x; }"
        body = """int64_t a = sp_range("a", -5, 18), b = sp_range("b", 1, 8); struct { int32_t low; int16_t middle; } p = {(int32_t) (b > a ? a : b), (int16_t) common(a & 7, b)};
            if (p.low - p.middle > 3 || (getenv("MORE") && a == 3 && b == 8)) abort(); return multiply(1, 1);"""
        name = self.harness(body, euclid)
        self.check(name, "--write-baseline", verdict="passed")
        self.check(name, verdict="passed")
        self.assertIn("not at a=3 b=8", self.execute(PROGRAM, "check", name, MORE="1").output)

    def test_a_tree_at_a_chosen_address_pins_nothing_else(self):
        body = """int64_t n = sp_range("n", 1, 1000000), i = sp_range("i", 0, 2); std::set<int> sets[3];
            sets[i].clear(); sets[i].insert(1); std::swap(sets[i], sets[2 - i]); return multiply(n, n + *sets[2 - i].begin() - 1);"""
        self.assertEqual(self.check(self.harness(body, "#include <set>", "h.cpp"), "--timeout=5", verdict="proved")["stats"]["regions"], 3)


unittest.main()
