"""Files of version 1, as a release wrote them."""
import shutil
import unittest

from program import ROOT, ProgramTest


class Stored(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "testdata/stored", self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)

    def test_the_baseline_still_accepts_its_finding_at_its_points(self):
        self.assertEqual(len(self.check(verdict="passed")["accepted"]), 1)
        self.check("--no-baseline", verdict="failed")
        self.assertIn("the baseline has it, but not at", self.check("--set", "n_ubatch=1..8192", verdict="failed")["findings"][0]["remark"])

    def test_the_captures_keep_their_verdicts(self):
        self.check("valid.json", verdict="proved")
        self.assertEqual(self.shapeproof("exec", "--dry-run", "valid.json").status, 0)
        self.assertIn("the_cache", [tensor["name"] for tensor in self.check("overrun.json", verdict="failed")["findings"][0]["tensors"]])


unittest.main()
