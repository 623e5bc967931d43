"""Seeded harnesses: the prover's failing set must be exactly that of a native run of every point.

--test_env=SEEDS=FIRST..LAST runs other batches; each has 50 harnesses, in C if its seed is even and else in C++.
"""
import itertools
import os
import random
import unittest

from generator import HELPERS, function
from program import ProgramTest, failing_pieces

A, B = range(-5, 19), range(1, 9)
POINTS = list(itertools.product(A, B))
BATCH = 50
START = "struct ggml_init_params params = {1 << 20, NULL, true}; ctx = ggml_init(params);"

# An abort or a trap jumps back, since a process for each point would be too slow.
EVERY_POINT = f"""#include <setjmp.h>
#include <signal.h>
static sigjmp_buf back;
static void jump(int signal) {{ siglongjmp(back, 1); }}
int main(void) {{
    {START}
    signal(SIGABRT, jump); signal(SIGFPE, jump);
    for (unsigned f = 0; f < sizeof all / sizeof *all; f++, puts(""))
        for (int a = {A[0]}; a <= {A[-1]}; a++) for (int b = {B[0]}; b <= {B[-1]}; b++) {{
            ggml_reset(ctx);
            if (sigsetjmp(back, 1)) putchar('1'); else all[f](a, b), putchar('0');
        }}
}}"""

HARNESS = f"""#include <shapeproof.h>
int main(void) {{
    {START}
    int64_t a = sp_range("a", {A[0]}, {A[-1]}), b = sp_range("b", {B[0]}, {B[-1]});
    all[sp_choice("f", names)](a, b);
    ggml_build_forward_expand(ggml_new_graph(ctx), matrix(1, 1));
}}"""


def failing_sets(report, count):
    sets = [set() for _ in range(count)]
    for choices, found in failing_pieces(report, [{"a": a, "b": b} for a, b in POINTS]):
        sets[int(choices["f"][0])] |= {POINTS[i] for i in found}
    return sets


class Generated(ProgramTest):
    def compare(self, functions, suffix):
        # A suppressed finding is not described, which is most of the time.
        quiet = " // shapeproof: ignore[abort, division, mul-mat-inner, broadcast, element-count, view-bounds, operand-shape] generated\n"
        numbers = range(len(functions))
        common = (HELPERS + quiet.join([*functions, ""]) + f"static void (* const all[])(int64_t, int64_t) = {{{', '.join(f'f{i}' for i in numbers)}}};\n"
                  f"static const char * const names[] = {{{''.join(f'{chr(34)}{i}{chr(34)}, ' for i in numbers)}NULL}};\n")
        rows = self.succeed(self.build(self.write("all" + suffix, common + EVERY_POINT), "-fwrapv", "-fuse-ld=lld", "-lm")).split()
        # A shard's report has each finding's points.
        report = self.check(self.write("h" + suffix, common + HARNESS).name, "--shard=1/1", "--timeout=600", "--audit=0", "--", "-fwrapv")
        self.assertEqual((report["error"], [part["reason"] for part in report["undecided"]]), (None, []))
        for text, row, found in zip(functions, rows, failing_sets(report, len(functions)), strict=True):
            with self.subTest(function=text):
                self.assertEqual(found, {point for point, mark in zip(POINTS, row, strict=True) if mark == "1"})
        return sum("0" in row and "1" in row for row in rows)

    def test_seeded_batches(self):
        first, last = map(int, os.environ.get("SEEDS", "0..1").split(".."))
        n_telling = 0
        for seed in range(first, last + 1):
            rng = random.Random(seed)
            with self.subTest(seed=seed):
                n_telling += self.compare([function(rng, f"f{i}", seed % 2 == 1) for i in range(BATCH)], ".cpp" if seed % 2 else ".c")
        print(f"{(last + 1 - first) * BATCH} harnesses, of which {n_telling} fail at some points and not at all")
        self.assertGreater(n_telling, (last + 1 - first) * BATCH // 2)


unittest.main()
