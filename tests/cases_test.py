"""The `// run: OPTIONS => EXPECTATION` lines of testdata/, by the prover and then natively."""
import re
import shlex
import unittest

from program import LIBRARY, ROOT, ProgramTest, holds




# A native run computes no node here, and never guesses at intent.
PROVER_ONLY = {"view-axes", "reshape-axes", "operand-axes", "unread-channels", "index-range"}


class Cases(ProgramTest):
    def expect(self, case, options, expected):
        report = self.check(str(case), *shlex.split(options))
        if expected == "proved":
            self.assertEqual(report["verdict"], "proved", report)
        elif not (expected.startswith("never proved") and report["verdict"] == "unknown"):
            self.assertEqual(report["verdict"], "failed", report)
            for finding in report["findings"]:
                condition, _, rule = expected.split("fails when ")[1].partition(", by ")
                self.assertTrue(holds(condition, finding["witness"]), finding)
                self.assertEqual(finding["rule"], rule or finding["rule"])
        self.agree_natively(case, shlex.split(options), report)

    def agree_natively(self, case, words, report):
        flags = words[words.index("--") + 1:] if "--" in words else []
        program = self.build(case, *flags, str(LIBRARY), f"-Wl,-rpath,{LIBRARY.parent}")
        variables = {f"SHAPEPROOF_{option[2:].upper().replace('-', '_')}": value for option, value in zip(words, words[1:]) if option in ["--backend", "--as-of"]}

        def run_at(point, runs=program):
            return self.execute(runs, SHAPEPROOF_POINT=",".join(f"{name}={value}" for name, value in point.items()), **variables)

        (setting,) = report["settings"]
        lowest = {name: re.split(r",|\.\.", text)[0] for name, text in {**setting["ranges"], **setting["fixed"]}.items()}
        passing = [lowest] if report["verdict"] == "proved" else [{**f["witness"], **f["works_with"]} for f in report["findings"] if f["works_with"]]
        always_fails = [f["condition"] for f in report["findings"]] == ["always"] or not setting["ranges"]
        self.assertTrue(passing or always_fails or report["verdict"] == "unknown")
        for finding in report["findings"]:
            if "allocation" in finding["message"]:  # whether that crashes depends on what lies behind it
                checked = self.build(case, *flags, str(LIBRARY), f"-Wl,-rpath,{LIBRARY.parent}", "-fsanitize=address", "-shared-libsan", "-frtlib-add-rpath", output="checked")
                self.assertIn("ERROR: AddressSanitizer", run_at(finding["witness"], checked).errors)
                continue
            run = run_at(finding["witness"])
            if finding["rule"] in PROVER_ONLY:
                self.assertNotIn(f"[{finding['rule']}]", run.errors)
                continue
            self.assertNotEqual(run.status, 0)
            self.assertIn(finding["rule"], re.findall(r"broken rule \[(.*?)\]", run.errors))
        for point in passing:
            run = run_at(point)
            self.assertEqual((run.status, "broken rule" in run.errors), (0, False), run.errors)

    def test_every_line(self):
        cases = sorted((ROOT / "testdata").glob("[!.]*.c*"))
        self.assertTrue(cases)
        for case in cases:
            lines = re.findall(r"^// run:(.*?)=> (.*)$", case.read_text(), re.M)
            self.assertTrue(lines, case)
            for options, expected in lines:
                with self.subTest(case=case.name, options=options):
                    self.expect(case, options, expected)


unittest.main()
