"""Sizes that pass through floating point, and work on data that a trace leaves out."""
import itertools
import os
import random
import unittest

from program import ProgramTest

W, H = range(1, 49), range(1, 25)
POINTS = list(itertools.product(W, H))
N_FUNCTIONS = 24
RESIZE = """#include <math.h>
static int at_least(int a, int b) { return a > b ? a : b; }
static int64_t area(int w, int h) {
    int columns = at_least(1, (int) roundf(w / 28.0f)), rows = at_least(1, (int) roundf(h / 28.0f));
    if (columns * rows > 4096) {
        float beta = sqrtf((float) w * h / (4096 * 784));
        columns = at_least(1, (int) floorf(w / beta / 28));
        rows = at_least(1, (int) floorf(h / beta / 28));
    }
    return columns * rows;
}"""
SIDES = 'int w = sp_range("w", 1, 16384), h = sp_range("h", 1, 16384);'
PIXELS = """#include <string.h>
static int64_t paint(unsigned char * pixels, int64_t n, int64_t copied) {
    for (int64_t i = 0; i < n; i++) pixels[i] = i % 7;
    memcpy(pixels, pixels + n, copied);
    return n;
}
static int64_t count(int64_t n) {
    int64_t total = 0;
    for (int64_t i = 0; i < n; i++) total += 2;
    return total;
}"""


def real(rng, depth, cast):
    if not depth:
        return f"({cast}) {rng.choice(['w', 'h', 'w', 'h', '3', '14', '0.1', '2.5', '(w * h)'])}"
    a, b = real(rng, depth - 1, cast), real(rng, rng.randrange(depth), cast)
    suffix = "f" if cast == "float" else ""
    return rng.choice([f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} / ({cast}) {rng.choice(['w', 'h', '7', '0.3'])})",
                       f"sqrt{suffix}(fabs{suffix}({a}))", f"fmin{suffix}({a}, {b})", f"{rng.choice(['floor', 'ceil', 'round', 'trunc'])}{suffix}({a})"])


def integer(rng):
    cast = rng.choice(["float", "double"])
    a = real(rng, 2, cast)
    return rng.choice([f"(int64_t) {a}", f"lround({a})", f"(int64_t) ceil({a})", f"({a} {rng.choice(['<', '<=', '=='])} {real(rng, 1, cast)})"])


class Floats(ProgramTest):
    def check_seed(self, seed):
        rng = random.Random(seed)
        functions = "#include <math.h>\n" + "".join(f"static int64_t f{i}(int w, int h) {{ return {integer(rng)}; }}\n" for i in range(N_FUNCTIONS))
        calls = "".join(f'printf("%lld ", (long long) f{i}(w, h));' for i in range(N_FUNCTIONS))
        self.write("all.c", f"""#include <stdint.h>\n#include <stdio.h>\n{functions}
            int main(void) {{ for (int w = 1; w <= {W[-1]}; w++) for (int h = 1; h <= {H[-1]}; h++) {{ {calls} puts(""); }} }}""")
        lines = self.succeed(self.build("all.c", "-lm", "-ffp-contract=off")).splitlines()
        values = list(zip(*[map(int, line.split()) for line in lines]))
        # The rarest value, or one beside it, which may never occur.
        targets = [min(set(row), key=lambda value: (row.count(value), value)) + (rng.random() < 0.4) for row in values]
        cases = "".join(f"case {i}: if (f{i}(w, h) == {target}) abort(); break;\n" for i, target in enumerate(targets))
        body = f"""int w = sp_range("w", 1, {W[-1]}), h = sp_range("h", 1, {H[-1]});
            switch (sp_range("f", 0, {N_FUNCTIONS - 1})) {{\n{cases}}}
            return multiply(1, 1);"""
        report = self.check(self.harness(body, functions), verdict="failed")
        self.assertEqual(report["undecided"], [])
        self.assertLess(report["stats"]["regions"], len(POINTS))
        witnesses = {finding["witness"]["f"]: finding["witness"] for finding in report["findings"]}
        self.assertEqual(sorted(witnesses), [i for i in range(N_FUNCTIONS) if targets[i] in values[i]])
        for i, witness in witnesses.items():
            self.assertEqual(values[i][POINTS.index((witness["w"], witness["h"]))], targets[i])

    def test_verdicts_are_those_of_a_native_run_of_every_point(self):
        for seed in range(int(os.environ.get("SEEDS", "2"))):
            with self.subTest(seed=seed):
                self.check_seed(seed)

    def test_a_resize_takes_a_few_regions(self):
        report = self.check(self.harness(f"{SIDES} if (area(w, h) > 8192) abort(); return multiply(area(w, h), area(w, h));", RESIZE), verdict="proved")
        self.assertLess(report["stats"]["regions"], 40)
        self.check(self.harness(f"{SIDES} if (w > 2000 && h > 2000 && area(w, h) == 4095) abort(); return multiply(1, 1);", RESIZE), verdict="failed")

    def test_a_float_cannot_hold_every_integer(self):
        body = 'int64_t n = sp_range("n", 1, %d); return multiply(n, (int64_t) (float) n);'
        (finding,) = self.check(self.harness(body % 20000000), verdict="failed")["findings"]
        self.assertGreater(finding["witness"]["n"], 2**24)
        self.check(self.harness(body % 2**24), verdict="proved")


class Data(ProgramTest):
    def configure(self, body):
        harness = self.harness(f'int64_t n = sp_range("n", 1, 1000000); unsigned char * pixels = malloc(2 * n); {body}', PIXELS)
        self.write(".shapeproof.yaml", f"""version: 1\nharness: {harness}
assume: [{{functions: [paint, count], scope: loops, results: data, reason: pixels decide nothing}}]""")

    def test_a_loop_over_pixels_takes_no_run_for_each_size(self):
        self.configure("count(1); return multiply(paint(pixels, n, n), n);")
        report = self.check(verdict="proved")
        self.assertLess(report["stats"]["regions"], 5)
        self.assertIn("pixels decide nothing", report["assumptions"])

    def test_a_copy_that_is_left_out_must_still_fit(self):
        self.configure("count(1); return multiply(paint(pixels, n, n + (n > 70000)), n);")
        (finding,) = self.check("--audit=0", verdict="failed")["findings"]
        self.assertGreater(finding["witness"]["n"], 70000)

    def test_a_loop_that_hands_on_a_count_still_runs(self):
        self.configure("paint(pixels, n, 0); return multiply(count(n), n == 7 ? 0 : 2 * n);")
        self.assertEqual([f["witness"] for f in self.check("--set", "n=1..9", verdict="failed")["findings"]], [{"n": 7}])


unittest.main()
