"""Seeded integer expressions: the verdicts and conditions must match a native run of every point."""
import collections
import itertools
import os
import random
import subprocess
import unittest

from generator import PARTS, expression
from program import TOOLCHAIN, ProgramTest, holds

A, B = range(-12, 29), range(1, 14)
POINTS = list(itertools.product(A, B))
N_FUNCTIONS = 60


class Arithmetic(ProgramTest):
    def values_of(self, functions):
        calls = "".join(f'printf("%lld ", (long long) f{i}(a, b));' for i in range(N_FUNCTIONS))
        loops = f"for (int a = {A[0]}; a <= {A[-1]}; a++) for (int b = {B[0]}; b <= {B[-1]}; b++)"
        self.write("all.c", f'#include <stdio.h>\n{functions}int main(void) {{ {loops} {{ {calls} puts(""); }} }}')
        subprocess.run([TOOLCHAIN / "bin/clang", "-w", "-fwrapv", "-fuse-ld=lld", "all.c", "-o", "all"], cwd=self.folder, check=True)
        lines = subprocess.run([self.folder / "all"], capture_output=True, text=True, check=True).stdout.splitlines()
        return list(zip(*[map(int, line.split()) for line in lines]))

    def check_seed(self, seed):
        rng = random.Random(seed)
        functions = PARTS + "".join(f"static int64_t f{i}(int64_t a, int64_t b) {{ return {expression(rng, 3)}; }}\n" for i in range(N_FUNCTIONS))
        values = self.values_of(functions)
        # The rarest value, or one beside it, which may never occur.
        targets = [collections.Counter(row).most_common()[-1][0] ^ (rng.random() < 0.3) for row in values]
        cases = "".join(f"case {i}: if ((uint64_t) f{i}(a, b) == {target % 2**64}ULL) abort(); break;\n" for i, target in enumerate(targets))
        body = f"""int64_t a = sp_range("a", {A[0]}, {A[-1]}), b = sp_range("b", {B[0]}, {B[-1]});
            switch (sp_range("f", 0, {N_FUNCTIONS - 1})) {{\n{cases}}}
            return multiply(1, 1);"""
        report = self.check(self.harness(body, functions), "--", "-fwrapv", verdict="failed")
        self.assertEqual(report["undecided"], [])
        findings = {finding["witness"]["f"]: finding for finding in report["findings"]}
        self.assertEqual(sorted(findings), [i for i in range(N_FUNCTIONS) if targets[i] in values[i]])
        for i, finding in findings.items():
            failing = {point for point, value in zip(POINTS, values[i]) if value == targets[i]}
            self.assertIn((finding["witness"]["a"], finding["witness"]["b"]), failing)
            condition, partial, _ = finding["condition"].partition(", and at other points")
            if "..." not in condition:
                described = {(a, b) for a, b in POINTS if holds(condition, {"a": a, "b": b, "f": i})}
                self.assertTrue(described <= failing if partial else described == failing, (i, condition, described ^ failing))

    def test_verdicts_and_conditions_are_exact(self):
        for seed in range(int(os.environ.get("SEEDS", "2"))):
            with self.subTest(seed=seed):
                self.check_seed(seed)


unittest.main()
