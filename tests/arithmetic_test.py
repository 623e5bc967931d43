"""Seeded integer expressions: the verdicts and conditions must match a native run of every point."""
import collections
import itertools
import os
import random
import subprocess
import unittest

from program import TOOLCHAIN, ProgramTest, holds

TYPES = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]
CONSTANTS = [0, 1, 2, 3, 5, 7, 8, 15, 31, 32, 100, 255, 256, -1, -3, -128, 65535, 2**31 - 1, 2**32 - 5, 2**40 + 1, 2**62]
A, B = range(-12, 29), range(1, 14)
POINTS = list(itertools.product(A, B))
N_FUNCTIONS = 60


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(["a", "a", "b", "b", f"({rng.choice(CONSTANTS)}LL)"])
    x, y, z = (expression(rng, depth - 1) for _ in range(3))
    kind = rng.choice(TYPES)
    wide = rng.choice(TYPES[4:])
    return rng.choice([
        f"(({kind}) {x})",
        f"(({wide}) {x} {rng.choice('+-*')} ({wide}) {y})",
        f"({x} {rng.choice('+-*')} {y})",
        f"(({wide}) {x} {rng.choice('/%')} ({wide}) {rng.choice(['b', '(b + 3)', '4', '7', '-5', '(-1 - b)'])})",
        f"(({wide}) {x} {rng.choice(['<<', '>>'])} {rng.choice(['1', '3', '17', '31', 'b'])})",
        f"({x} {rng.choice('&|^')} {rng.choice([y, '~7LL', '12', '255'])})",
        f"(({kind}) {x} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} ({kind}) {y})",
        f"({x} > {y} ? {z} : {x})",
        f"({x} > {y} ? 9 : -4)",
        f"__builtin_elementwise_{rng.choice(['min', 'max'])}(({wide}) {x}, ({wide}) {y})",
        f"__builtin_{rng.choice(['add', 'sub', 'mul'])}_overflow(({wide}) {x}, ({wide}) {y}, &({wide}){{0}})",
        f"part_{kind}({x}, {rng.randrange(8)})",
    ])


PARTS = "#include <stdint.h>\n#include <string.h>\n" + "".join(
    f"static {kind} part_{kind}(int64_t x, int at) {{ char b[16] = {{0}}; {kind} y; memcpy(b, &x, 8); memcpy(&y, b + at, sizeof y); return y; }}\n"
    for kind in TYPES)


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
