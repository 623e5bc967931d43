"""`scope: turns`: a summarised loop takes few regions, and fails at just the points at which it really does."""
import random
import unittest

from program import ProgramTest, failing_pieces, holds

REASON = "its turns are alike"
BEFORE = """#include <assert.h>
#include <string.h>
static struct ggml_context * ctx;
static struct ggml_tensor * all;
static int64_t table[1024], total;
static void open_pool(int64_t n_tensors, int64_t n_rows) {
    ctx = ggml_init((struct ggml_init_params) {n_tensors * ggml_tensor_overhead(), NULL, true});
    all = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 8, n_rows);
}
static void view_row(int64_t row) { ggml_view_1d(ctx, all, 8, row * all->nb[1]); }
static int64_t repeat(int64_t n, int64_t m) { %s; return total; }"""
LOOP = "for (uint32_t i = 0; i < n; i++)"


class Turns(ProgramTest):
    def summarise(self, loop, *words, verdict=None, most=300, results="dependent"):
        body = f'int64_t n = sp_range("n", 0, {most}), m = sp_range("m", 1, 4); repeat(n, m); return multiply(1, 1);'
        self.write(".shapeproof.yaml", f"version: 1\nharness: {self.harness(body, BEFORE % loop)}\nassume: [{{functions: repeat, scope: turns, results: {results}, reason: {REASON}}}]\n")
        return self.check(*words, verdict=verdict)

    def assert_fails_when(self, loop, truth, most=300):
        points = [{"n": n, "m": m} for n in range(most + 1) for m in range(1, 5)]
        report = self.summarise(loop, "--shard=1/1", most=most)
        self.assertEqual((report["error"], report["undecided"]), (None, []))
        self.assertEqual({i for _, found in failing_pieces(report, points) for i in found}, {i for i, point in enumerate(points) if truth(**point)})

    def test_the_number_of_turns_splits_no_region(self):
        for loop in [f"{LOOP} table[i] = m", f"{LOOP} assert(i * m < n * m)", f"{LOOP} assert(i != n)", "for (int i = 0; i < (int) n; ++i) table[i] = i",
                     f"open_pool(1 + n, n + 1); {LOOP} view_row(i)", f"open_pool(1 + 2 * n, n + 1); for (int j = 0; j < 2; j++) {LOOP} view_row(i)",
                     f"{LOOP} table[i] = i; {LOOP} assert(table[i] < n); assert(n < 2 || table[1] == 1)"]:
            with self.subTest(loop=loop):
                report = self.summarise(loop, verdict="proved")
                self.assertLessEqual(report["stats"]["regions"], 4)
                self.assertIn(REASON, report["assumptions"])

    def test_a_fault_in_a_late_turn_is_found(self):
        for loop, truth in [
            (f"{LOOP} assert(i != 177)", lambda n, m: n > 177),
            (f"{LOOP} assert(i < 200 + m)", lambda n, m: n > 200 + m),
            (f"{LOOP} total = 1 / (int) (i - 250)", lambda n, m: n > 250),
            (f"{LOOP} assert(i % 256 != 255)", lambda n, m: n > 255),
            (f"{LOOP} assert((i - 90.0) * (i - 92.0) >= 0)", lambda n, m: n > 91),
            (f"{LOOP} assert((i - 90L) * (i - 92L) >= 0)", lambda n, m: n > 91),
            (f"{LOOP} assert((uint8_t) i == i)", lambda n, m: n > 256),
            (f"{LOOP} if (i == 150) multiply(1, 2)", lambda n, m: n > 150),
            (f"open_pool(400, 280); {LOOP} view_row(i)", lambda n, m: n > 280),
            (f"open_pool(200, 400); {LOOP} view_row(i)", lambda n, m: n > 199),
            (f"open_pool(200, 400); {LOOP} view_row(i); view_row(0)", lambda n, m: n > 198),
            (f"open_pool(400, 400); {LOOP} view_row(i); assert(ggml_used_mem(ctx) != 101 * ggml_tensor_overhead())", lambda n, m: n == 100),
        ]:
            with self.subTest(loop=loop):
                self.assert_fails_when(loop, truth)

    def test_a_loop_that_tells_its_length_is_followed_turn_by_turn(self):
        for loop, truth in [
            ("uint32_t i; for (i = 0; i < n; i++) {} assert(i != 17)", lambda n, m: n == 17),
            (f"{LOOP} total += 2; assert(total != 34)", lambda n, m: n == 17),
            (f"int64_t own[1] = {{0}}, *p = table[0] ? table : own; {LOOP} ++*p; assert(*p != 17)", lambda n, m: n == 17),
            (f"struct {{ int64_t a, b, c; }} next; {LOOP} next.a = i, memcpy(table, &next, sizeof next); assert(table[0] != 16)", lambda n, m: n == 17),
            (f"int sum = 0; {LOOP} sum += 2; assert(sum != 34)", lambda n, m: n == 17),
            (f"{LOOP} for (uint32_t j = 0; j < n; j++) assert(i != 5 || j != 17)", lambda n, m: n > 17),
            (f"{LOOP} for (uint32_t j = 0; j < n; j++) assert(j < i + 17)", lambda n, m: n > 17),
        ]:
            with self.subTest(loop=loop):
                self.assert_fails_when(loop, truth, most=24)

    def test_seeded_conditions_on_the_index(self):
        rng = random.Random(7)
        for _ in range(8):
            sides = [f"{rng.randint(0, 3)} * {rng.choice(['i', 'i', 'i * m', 'i / 3'])} + {rng.randint(0, 2)} * {rng.choice('nm')} + {rng.randint(0, 40)}" for _ in range(2)]
            condition = f" {rng.choice(['!=', '<', '>='])} ".join(sides)
            with self.subTest(condition=condition):
                self.assert_fails_when(f"for (int64_t i = 0; i < n; i++) assert({condition})",
                                       lambda n, m: not all(holds(condition, {"i": i, "n": n, "m": m}) for i in range(n)), most=30)

    def test_what_the_turns_add_up_may_be_vouched_for(self):
        loop = f"{LOOP} total++; assert(total >= 0)"
        self.assertGreater(self.summarise(loop, verdict="proved", most=30)["stats"]["regions"], 30)
        self.assertLessEqual(self.summarise(loop, verdict="proved", most=30, results="independent")["stats"]["regions"], 4)

    def test_it_is_not_listed_where_the_end_has_one_value(self):
        self.summarise(f"{LOOP} table[i] = m")
        self.assertNotIn(REASON, self.check("--set", "n=7", verdict="proved")["assumptions"])


unittest.main()
