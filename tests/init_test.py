"""shapeproof init, followed by a bare check."""
import json
import unittest

from program import ProgramTest


class Init(ProgramTest):
    def test_the_starting_harness_is_proved_and_can_fail(self):
        self.assertEqual(self.shapeproof("init").status, 0)
        self.assertEqual(self.check(verdict="proved")["settings"][0]["ranges"], {"type": "f16,q8_0", "n_tokens": "1..8192"})
        harness = self.folder / "shapes.c"
        harness.write_text(harness.read_text().replace("256, n_tokens", "n_tokens, 256"))
        self.check(verdict="failed")

    def test_a_project_in_cpp_gets_a_harness_in_cpp(self):
        self.write("tool.cpp", "int main() {}")
        self.write("my: #build/compile_commands.json", json.dumps([{"directory": str(self.folder), "command": "c++ -c tool.cpp", "file": "tool.cpp"}]))
        self.assertIn("shapes.cpp", self.shapeproof("init", "-p", "my: #build").output)
        self.assertIn("files of the compile database that nothing refers to change nothing", self.check(verdict="proved")["assumptions"])

    def test_nothing_is_overwritten(self):
        for name in ["shapes.c", ".shapeproof.yaml"]:
            self.write(name, "mine")
            run = self.shapeproof("init")
            self.assertEqual((run.status, [path.read_text() for path in self.folder.iterdir()]), (2, ["mine"]))
            self.assertIn(f"{name} is there already", run.errors)
            (self.folder / name).unlink()
        self.assertIn("compile_commands.json", self.shapeproof("init", "-p", "absent").errors)
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
