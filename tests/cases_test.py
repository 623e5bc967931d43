"""The `// run: OPTIONS => EXPECTATION` lines of testdata/."""
import re
import shlex
import unittest

from program import ROOT, ProgramTest, holds


class Cases(ProgramTest):
    def expect(self, case, options, expected):
        report = self.check(str(case), *shlex.split(options))
        if expected == "proved":
            self.assertEqual(report["verdict"], "proved", report)
        elif not (expected.startswith("never proved") and report["verdict"] == "unknown"):
            self.assertEqual(report["verdict"], "failed", report)
            for finding in report["findings"]:
                self.assertTrue(holds(expected.split("fails when ")[1], finding["witness"]), finding)

    def test_every_line(self):
        cases = sorted((ROOT / "testdata").glob("*.c*"))
        self.assertTrue(cases)
        for case in cases:
            lines = re.findall(r"^// run:(.*?)=> (.*)$", case.read_text(), re.M)
            self.assertTrue(lines, case)
            for options, expected in lines:
                with self.subTest(case=case.name, options=options):
                    self.expect(case, options, expected)


unittest.main()
