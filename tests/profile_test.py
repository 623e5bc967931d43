"""From a profile to a verdict, on the stand-in tree."""
import json
import shutil
import unittest

from program import ROOT, ProgramTest


class Profile(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "testdata/tiny_tree", self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        self.write("build/compile_commands.json", json.dumps([{"directory": str(self.folder), "file": "src/tiny.c", "command": "cc -c src/tiny.c"}]))
        self.write(".shapeproof.yaml", "version: 1\nbuild: build\nprofile: profile\n")

    def test_each_architecture_gets_its_verdict(self):
        self.assertEqual(self.check(verdict="proved")["name"], "tiny")
        (self.folder / ".shapeproof.yaml").unlink()
        report = self.check("-p", "build", "--profile", "profile", "--arch", "all", verdict="failed")
        self.assertEqual({entry["name"]: entry["verdict"] for entry in report["architectures"]}, {"plain": "proved", "pooled": "failed"})
        (finding,) = report["findings"]
        self.assertEqual((finding["rule"], finding["file"]), ("element-count", "src/tiny.c"))
        self.assertEqual(finding["witness"], {"arch": "pooled", "n_tokens": 512, "n_seqs": 3})

    def test_the_model_is_an_argument(self):
        self.write("a model.gguf", "GGUF")
        self.assertEqual(self.check("--model", "a model.gguf", verdict="failed")["findings"][0]["rule"], "element-count")
        self.assert_error("decides 'arch'", "--model", "a model.gguf", "--arch", "plain")
        self.assert_error("--args is for a profile that takes it", "--args", "-c 1")

    def test_an_edit_of_the_profile_is_a_change(self):
        self.check(verdict="proved")
        self.commit()
        self.check("--changed", verdict="passed")
        self.edit("profile/profile.yaml", "ranges: {arch: plain}", "ranges: {arch: pooled}")
        self.check("--changed", verdict="failed")

    def test_a_projector_needs_llama_cpp_also_beside_another_check(self):
        self.assert_error("a projector is checked in tools/mtmd", "--projector", "mlp")
        self.assert_error("a projector is checked in tools/mtmd", "--projector", "mlp", "--arch", "plain")
        self.assert_error("check the projector apart", "--projector", "mlp", "--arch", "plain", "--shard", "1/2")

    def test_mistakes_name_their_cause(self):
        self.assert_error("did you mean 'n_seqs'", "--set", "n_seq=1")
        self.assert_error("absent/profile.yaml", "--profile", "absent")
        for old, new, cause in [("src/tiny.c\nmodel", "src/other.c\nmodel", "is for a tree with src/other.c"), ("name: tiny\n", "", "give the profile a `name`")]:
            self.edit("profile/profile.yaml", old, new)
            self.assert_error(cause)
        self.write(".shapeproof.yaml", "version: 1\nmarker: a.c\n")
        self.assert_error("marker")

    def test_verbose_shows_stages_and_commands_but_no_secret(self):
        run = self.shapeproof("check", "--verbose", "--format=json", "--", "-DAPI_KEY=hunter2")
        self.assertEqual(json.loads(run.output)["verdict"], "proved")
        for stage in ["plan", "build", "explore", "explain", "audit", "gate"]:
            self.assertRegex(run.errors, rf"shapeproof: {stage}: .* \(\d+\.\d+ s\)")
        self.assertRegex(run.errors, r"shapeproof: runs \S+\.program")
        self.assertNotIn("hunter2", run.errors)
        self.assertEqual(self.shapeproof("check").errors, "")


unittest.main()
