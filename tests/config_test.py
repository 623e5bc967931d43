""".shapeproof.yaml: ranges, settings and assumptions."""
import unittest

from program import ProgramTest

BODY = """int64_t n = sp_range("n", 1, 8192);
    int mode = sp_choice("mode", (const char *[]){"plain", "odd", "rare", NULL});
    return multiply(n, n + (mode == 1 && n > 100) + (mode == 2 && n == 9000));"""
START = "version: 1\nharness: h.c\n"

HELPERS = """
static int table[8192];
static int64_t last;
static void fill(int64_t n) { for (int64_t i = 0; i < n; i++) table[i] = 1; }
static int64_t count(int64_t n) { int64_t m = 0; for (int64_t i = 0; i < n; i++) m++; last = m; return m; }
static int64_t fill_and_double(int64_t n) { for (int64_t i = 0; i < n; i++) table[i] = 1; return 2 * n; }
static int * spread(int * to, uint64_t n, const int64_t * value) { while (n--) *to++ = *value; return to; }
static void refuse(int64_t n) { if (n > 0) abort(); }
"""


class Config(ProgramTest):
    def configure(self, text, body=BODY):
        self.harness(body, HELPERS)
        self.write(".shapeproof.yaml", text)

    def test_ranges_settings_and_options_outrank_each_other(self):
        self.configure(START + "ranges: {n: 1..100}\nsettings:\n  - {mode: odd}\n  - {mode: plain, n: 1..9000}\nfull: {n: 1..9000}\ndefaults: {n: 300}\n")
        report = self.check(verdict="proved")
        self.assertEqual([(s["fixed"], s["ranges"]) for s in report["settings"]], [({"mode": "odd"}, {"n": "1..100"}), ({"mode": "plain"}, {"n": "1..9000"})])
        self.assertEqual(self.check("--set", "n=1..999", verdict="failed")["findings"][0]["witness"], {"n": 300, "mode": "odd"})
        self.assertEqual(len(self.check("--set", "mode=plain", "--set", "n=5", verdict="proved")["settings"]), 1)
        self.assertIn("n >= 9000 and mode == rare", self.check("--full", verdict="failed")["findings"][0]["condition"])

    def test_near_stays_one_value_under_any_range(self):
        self.configure(START + "settings:\n  - {mode: plain, n: near 300}\n")
        for words, value in [((), "300"), (("--set", "n=1..999"), "300"), (("--set", "n=1..20, 400, 500"), "400"), (("--set", "n=7"), "7")]:
            self.assertEqual(self.check(*words, verdict="proved")["settings"][0]["fixed"]["n"], value)
        self.assert_error("n: ", "--set", "n=x")

    def test_covered_code_pins_nothing_while_every_setting_is_fixed(self):
        body = 'count(sp_range("size", 1, 99)); int64_t n = sp_range("n", 1, 1 << 30); return multiply(n, n + (last > 50));'
        self.configure(START + "assume:\n  - {functions: [count], reason: it counts}\n", body)
        self.assertLess(self.check("--set", "size=9", verdict="proved")["stats"]["regions"], 9)
        self.check("--timeout", "5", verdict="failed")

    def test_a_range_that_ends_at_a_fixed_setting_is_reported_as_checked(self):
        name = self.harness('int64_t n = sp_range("n", 1, sp_range("most", 1, 8192)); return multiply(n, n);')
        self.assertEqual(self.check(name, "--set", "most=512", verdict="proved")["settings"][0]["ranges"], {"n": "1..512"})

    def test_a_file_about_another_harness_is_left_alone(self):
        self.configure(START + "ranges: {n: 1..100}\n")
        self.check("h.c", verdict="proved")
        self.check(self.harness(BODY, name="other.c"), verdict="failed")

    def test_files_as_people_save_them(self):
        text = START + "ranges:\n  n: 1 .. 100  # small\n  mode: [plain, odd]\n"
        for saved in [text.encode(), b"\xef\xbb\xbf" + text.encode(), text.replace("\n", "\r\n").encode(), text.encode("utf-16"),
                      f"---\n{text}---\n".encode(), text.replace("version: 1", "version: '1'").rstrip().encode()]:
            self.configure(saved)
            self.assertEqual(self.check(verdict="proved")["settings"][0]["ranges"], {"n": "1..100", "mode": "plain, odd"})

    def test_mistakes_get_their_line(self):
        for cause, text in [
            ("is empty", ""),
            (":1: add the line 'version: 1'", "harness: h.c\n"),
            (":1: version 2 is not known", "version: 2\nnew_key: 1\n"),
            (":3: unknown key 'range'", START + "range: {n: 1}\n"),
            (":3: 'harness' is given twice", START + "harness: h.c\n"),
            (":4: write 1..8192 for a range", START + "ranges:\n  n: [1, 8192]\n"),
            (":4: found character that cannot start any token; indent with spaces", START + "ranges:\n\tn: 1\n"),
            ("no-break space", "version:\u00a01\nharness: h.c\n"),
            (":3: nested more than 8", START + "ranges: " + "[" * 100000),
            (":4: a second YAML document", START + "---\nranges: {n: 1}\n"),
            (":4: an assumption needs", START + "assume:\n  - functions: fill\n"),
            (":3: 'all' is not one of call, loops, fill, turns", START + "assume: [{functions: f, reason: r, scope: all}]\n"),
            ("with its aliases written out", START + f"ranges: &many {{n: [{'1, ' * 100000}]}}\nsettings: [{'*many, ' * 1000}]\n"),
            ("larger than", START + "#" * 2**20),
            ("unknown parameter 'm'", START + "ranges: {m: 1}\n"),
            ("unknown parameter 'm'", START + "defaults: {m: 1}\n"),
        ]:
            with self.subTest(cause=cause):
                self.configure(text)
                self.assert_error(cause)

    def test_slow_settings_leave_time_for_the_last(self):
        settings = "".join(f"  - {{kind: '{kind}'}}\n" for kind in range(9))
        labels = "".join(f'"{kind}", ' for kind in range(9))
        self.configure(f"{START}timeout: 4\nsettings:\n{settings}", f'int kind = sp_choice("kind", (const char *[]) {{{labels}NULL}});'
                       'return kind == 8 ? multiply(1, 2) : multiply(1, sp_range("n", 1, 1 << 30) * 0.5 > 0);')
        self.assertEqual([f["witness"]["kind"] for f in self.check(verdict="failed")["findings"]], ["8"])

    def assume(self, function, more, body):
        self.configure(f"{START}assume:\n  - {{functions: {function}, reason: it is harmless, {more}}}\n", f'int64_t n = sp_range("n", 1, 300); {body}')

    def test_an_assumption_lifts_a_loop_and_is_listed(self):
        for function, more, body in [
            ("fil*", "scope: call", "fill(n); return multiply(n, n);"),
            ("fill_and_double", "scope: loops", "return multiply(fill_and_double(n), n + n);"),
            ("spread", "scope: fill", "return multiply(spread(table, n, &last) - table, n);"),
            ("count", "results: independent", "return multiply(count(n) > 0, 1);"),
        ]:
            with self.subTest(function=function):
                self.assume(function, more, body)
                report = self.check(verdict="proved")
                self.assertEqual(report["stats"]["regions"], 1)
                self.assertIn("it is harmless", report["assumptions"])

    def test_what_covered_code_computes_never_turns_into_a_constant(self):
        for function, more, body in [
            ("count", "scope: call", "return multiply(1 + (count(n) == 177), 1);"),
            ("count", "scope: call", "count(n); return multiply(1 + (last == 177), 1);"),
            ("count", "scope: loops", "return multiply(1 + (count(n) == 177), 1);"),
            ("count", "results: independent", "last = n; count(n); return multiply(1 + (last == 177), 1);"),
            ("spread", "scope: fill", 'spread(table, sp_range("m", 1, 2), &n); return multiply(1 + (table[0] == 177), 1);'),
        ]:
            with self.subTest(body=body, more=more):
                self.assume(function, more, body)
                self.assertEqual([f["condition"] for f in self.check(verdict="failed")["findings"]], ["n == 177"])

    def test_an_abort_in_covered_code_is_still_a_finding(self):
        self.assume("refuse", "scope: call", "refuse(n); return multiply(1, 1);")
        self.check(verdict="failed")


unittest.main()
