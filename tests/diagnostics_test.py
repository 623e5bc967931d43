"""The short text report: its lengths, names, causes and headlines."""
import json
import re
import shlex
import unittest

from program import LAYERS, PRELUDE, ROOT, ProgramTest

OPTIONS = """const char * const flag[] = {"false", "true", NULL};
    int logs = sp_choice("logs", flag), pools = sp_choice("pools", flag), shifts = sp_choice("shifts", flag);
    int64_t n_seqs = sp_range("n_seqs", 1, 8);
    return multiply(1, 1 + (pools && n_seqs > 1)) + 0 * logs * shifts;"""
SETTINGS = """version: 1
defaults: {logs: false, pools: false, shifts: false, n_seqs: 1}
settings:
  - {logs: true, pools: true, shifts: false}
  - {logs: false, pools: true, shifts: true, n_seqs: 2}
  - {logs: false, pools: false, shifts: false}
"""
JARGON = r"\b(regions?|concretiz\w+|shadows?|gaps?|solver|path conditions?)\b"


class Diagnostics(ProgramTest):
    def text(self, *words):
        return self.shapeproof("check", *words).output

    def test_every_case_is_short_and_in_plain_words(self):
        seen = set()
        for case in sorted((ROOT / "testdata").glob("[!.]*.c*")):
            for options in re.findall(r"^// run:(.*?)=> (?:proved|fails when)", case.read_text(), re.M):
                with self.subTest(case=case.name, options=options):
                    text = self.text(str(case), "--audit=0", *shlex.split(options))
                    *findings, verdict = re.sub(r"(?m)^shapeproof: on the CPU: .*\n", "", text).split("\n\n")
                    seen.add(verdict.split(":")[0])
                    self.assertLessEqual(len(verdict.splitlines()), 5 if verdict.startswith("proved") else 7, text)
                    for finding in findings:
                        self.assertLess(len(finding.splitlines()), 15, text)
                        self.assertRegex(finding, r"^.*: error: .*\n +\d+ \| .*\n +\| +\^")
                        self.assertLess(len(re.search("fails when .*", finding)[0]), 220, text)
                    self.assertNotRegex(re.sub(r"(?m)^.* \| .*", "", text), JARGON)
        self.assertEqual(seen, {"proved", "failed"})

    def test_sizes_have_the_programs_names_and_the_caret_is_under_the_call(self):
        self.write("attention.h", LAYERS[0].replace("    struct ggml_tensor * heads", "\t/* é */ struct ggml_tensor * heads"))
        self.write("model.c", LAYERS[1].replace("x, N_HEAD, layer", "x, 5, layer"))
        heading, source, caret, *rows = self.text("model.c").splitlines()
        self.assertRegex(heading, r"^attention.h:3:\d+: error: .* \[element-count\]$")
        self.assertEqual(source[caret.index("^"):len(caret)], "ggml_reshape_3d")
        self.assertRegex(rows[0], r"source +x +f32 \[n_embd = 64, n_tokens = 512\] +made at model.c:13$")
        self.assertIn("[n_embd_head = 16, n_head = 5, n_tokens = 512]", rows[1])
        self.assertIn("n_tokens = round_up(n_ubatch, n_seq_max)", rows[2])
        self.assertEqual(rows[3].split(), ["fails", "when", "always"])

    def test_the_cause_has_only_the_options_that_matter(self):
        self.write(".shapeproof.yaml", SETTINGS)
        (finding,) = self.check(self.harness(OPTIONS), verdict="failed")["findings"]
        self.assertRegex(finding["cause"], r"^pools == true and n_seqs (>=|==) 2$")
        self.assertEqual(sorted(finding["condition"].split(" and ")), ["n_seqs >= 2", "pools == true"])
        self.assertEqual(len(finding["unusual"]), 3)
        self.assertIn(f"fails when   {finding['cause']}\n", self.text("h.c"))

    def test_where_nothing_passes_the_last_test_is_the_cause_only_if_it_matters(self):
        for failure, cause in [("abort();", "^always$"), ("if (n % 3) abort();", r"^n % 3 != 0$")]:
            with self.subTest(failure):
                body = f'int64_t n = sp_range("n", 1, 99); multiply(1, 1); if (n % 2) multiply(2, 2); {failure} return 0;'
                (finding,) = self.check(self.harness(body), "--set", "n=8", verdict="failed")["findings"]
                self.assertRegex(finding["cause"], cause)

    def test_a_condition_and_its_opposite_are_always(self):
        body = 'int64_t a = sp_range("a", 1, 99), b = sp_range("b", 1, 99); return multiply(a % b ? 2 : 3, a % b ? a * b + 2 : 4);'
        self.assertEqual([finding["condition"] for finding in self.check(self.harness(body))["findings"]], ["always"])

    def test_a_headline_moves_to_the_edit_and_is_still_matched(self):
        self.write("attention.h", LAYERS[0])
        self.write("model.c", LAYERS[1])
        self.commit()
        self.edit("model.c", "x, N_HEAD, layer);", "x, 5, layer);")
        self.assertRegex(self.text("model.c", "--changed"), r"^model.c:14:13: error: .*\n +14 \| x = by_heads.*\n.*\n  fails at +attention.h:3  .*ggml_reshape_3d")
        (moved,), (unmoved,) = self.check("model.c", "--changed")["findings"], self.check("model.c")["findings"]
        self.assertEqual((moved["headline"]["file"], moved["file"], moved["fingerprint"]), ("model.c", "attention.h", unmoved["fingerprint"]))

        accepted = self.text("model.c", "--write-baseline", "--baseline", "old.json")
        self.assertRegex(accepted, r"(?s)^attention.h:3:\d+: accepted: .*fails when.*\npassed: ")
        self.check("model.c", "--changed", "--baseline", "old.json", verdict="passed")
        self.edit("model.c", "x, 5, layer);", "x, 5, layer); // shapeproof: ignore[element-count] known")
        self.assertEqual(self.check("model.c", "--changed", verdict="passed")["warnings"], [])

    def test_a_comment_at_one_caller_excuses_no_other(self):
        body = 'int64_t n = sp_range("n", 1, 9);\nif (n == 1) multiply(1, 2); // shapeproof: ignore[mul-mat-inner] known\nreturn multiply(1, n == 8 ? 2 : 1);'
        report = self.check(self.harness(body), verdict="failed")
        self.assertEqual(([finding["witness"] for finding in report["findings"]], len(report["accepted"])), ([{"n": 8}], 1))

    def test_two_signs_of_one_mistake_are_one_finding(self):
        name = "h.c"
        self.write("multiply.h", PRELUDE)
        self.write("helper.h", "static int either(int flash, int64_t k) { GGML_ASSERT(!flash || k == 64); return multiply(64, k); }\n")
        self.write(name, '#include "multiply.h"\n#include "helper.h"\nint main(void) { return either(sp_range("flash", 0, 1), 64); }\n')
        self.commit()
        self.edit(name, "64", "32")
        self.assertEqual(len(self.check(name, "--changed")["findings"]), 2)
        self.assertRegex(self.text(name, "--changed"), r"(?s)^h.c:3:[^\n]*\[abort\].*\n  also +\[mul-mat-inner\] at multiply.h:9\n\nfailed: 1 finding\n")
        self.assertEqual(self.text(name, "--changed", "--verbose").count(": error: "), 2)

    def test_a_proof_is_short_and_verbose_keeps_everything(self):
        name = self.harness('int64_t n = sp_range("n", 1, 99); sp_assume(n != 7); if (n > 50) { fputs("too large\\n", stderr); exit(4); } return multiply(n, n);')
        lines = self.text(name).splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["proved:", "ranges", "backends", "refused", "caveats"])
        assumptions = self.check(name)["assumptions"]
        self.assertIn(f"{len(assumptions)} assumed", lines[-1])
        full = " ".join(self.text(name, "--verbose").split())
        self.assertEqual([text for text in assumptions if text not in full], [])

    def test_a_merged_report_reads_the_same(self):
        name = str(ROOT / "testdata/mean_pooling.c")
        self.write("shard.json", json.dumps(self.check(name, "--shard", "1/1")))
        self.assertEqual(self.shapeproof("merge", "shard.json").output.split("\n\n")[0], self.text(name).split("\n\n")[0])


unittest.main()
