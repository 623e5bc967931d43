"""The source rules, and how lint finds its flags and its exceptions."""
import json
import re
import unittest

from program import ROOT, ProgramTest

CASES = ROOT / "testdata/lint/rules.cpp"
BAD = "#include <ggml.h>\nvoid f(struct ggml_tensor * t) {\n    ggml_view_1d(0, t, 1, OFFSET);\n}\n"


class Lint(ProgramTest):
    def lint(self, *words, verdict=None):
        return self.check(*words, command="lint", verdict=verdict)

    def test_each_marked_line_is_reported_and_no_other(self):
        expected = [(i, rule) for i, line in enumerate(CASES.read_text().splitlines(), 1) for rule in re.findall(r"// (lint-\S+)$", line)]
        rules = re.findall(r"^lint-\S+", self.shapeproof("explain").output, re.M)
        self.assertEqual({rule for _, rule in expected}, set(rules))
        self.assertEqual([(f["line"], f["rule"]) for f in self.lint(str(CASES), "--enable=all")["findings"]], expected)
        usual = {rule for rule in rules if "--enable" not in self.shapeproof("explain", rule).output}
        self.assertEqual({f["rule"] for f in self.lint(str(CASES))["findings"]}, usual)
        self.assertNotEqual(usual, set(rules))

    def test_flags_come_from_the_database_and_a_file_that_does_not_parse_is_no_pass(self):
        self.write("a.c", BAD)
        self.write("other.c", "#include <absent.h>\n" + BAD)
        self.assert_error("a.c:3: error: use of undeclared identifier 'OFFSET'", "a.c", command="lint")
        self.write("build/compile_commands.json", json.dumps([{"directory": str(self.folder), "arguments": ["cc", "-DOFFSET=t->ne[0]", "-c", "a.c"], "file": "a.c"}]))
        self.assertEqual(len(self.lint("-p", "build", verdict="failed")["findings"]), 1)
        self.assertIn("other.c, which the compile database lacks", self.lint("-p", "build", "other.c")["unchecked"]["other"][0])
        self.assert_error("give all, or one of", "a.c", "--enable=lint", command="lint")

    def test_baselines_and_comments_apply(self):
        for name in ["a.c", "b.c"]:
            self.write(name, BAD.replace("OFFSET", "t->ne[0]"))
            self.lint(name, "--write-baseline", verdict="passed")
        self.assertEqual(len(self.lint("a.c", "b.c", verdict="passed")["accepted"]), 2)
        self.edit("a.c", "\n}", "\n    ggml_view_1d(0, t, 1, t->ne[0]);\n}")
        self.assertEqual([f["line"] for f in self.lint("a.c", verdict="failed")["findings"]], [4])
        self.edit("a.c", ";\n}", "; // shapeproof: ignore[lint-bytes, lint-constant-shape, lint-narrow-product, abort] t holds bytes\n}")
        self.assertEqual([w["message"] for w in self.lint("a.c", verdict="passed")["warnings"]], ["unused suppression: this check has no [lint-constant-shape] here"])

    def test_a_long_chain_of_values_is_quick_to_read(self):
        steps = "".join(f"long n{i + 1} = n{i} * n{i}; t = ggml_add(0, t, t);\n" for i in range(200))
        self.write("a.c", f"#include <ggml.h>\nvoid f(long n0) {{ struct ggml_tensor * t = ggml_new_tensor_1d(0, GGML_TYPE_F32, 8);\n{steps}ggml_view_1d(0, t, n200, t->ne[0]); }}")
        self.assertEqual([f["line"] for f in self.lint("a.c")["findings"]], [203])


unittest.main()
