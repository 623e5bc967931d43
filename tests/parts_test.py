"""Checks in parts: --reuse, --changed, and shards with their merge."""
import json
import unittest

from program import CACHE, PROGRAM, ProgramTest

BODY = """int arch = sp_choice("arch", (const char *[]){"one", "two", "three", NULL});
    int64_t n = sp_range("n", 1, 99);
    return multiply(n, arch == 0 ? first(n) : arch == 1 ? second(n) : third(n));"""
LIBRARY = """#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include "limit.h"
static const int limits[] = {100, 101};
int64_t first(int64_t n) { return n > limits[0] ? 1 : n; }
int64_t second(int64_t n) { return n > LIMIT ? 1 : n; }
int64_t third(int64_t n) {
    int limit = 0;
    fscanf(fopen("limit.txt", "r"), "%d", &limit);
    return n > limit || getenv("BREAK") ? n + 1 : n;
}
"""


class Project(ProgramTest):
    def setUp(self):
        super().setUp()
        self.harness(BODY, "int64_t first(int64_t), second(int64_t), third(int64_t);")
        self.write("src/widths.c", LIBRARY)
        self.write("src/limit.h", "#define LIMIT 200\n")
        self.write("limit.txt", "300")
        self.write("notes.md", "")
        self.write(".gitignore", "build\n")
        self.write(".shapeproof.yaml", "version: 1\nharness: h.c\nbuild: build\nsources: [src]\n")
        self.write("build/compile_commands.json", json.dumps([{"directory": str(self.folder), "command": "cc -c src/widths.c", "file": "src/widths.c"}]))

    def failing(self, report):
        return [a["name"] for a in report["architectures"] if a["verdict"] == "failed"]


class Reuse(Project):
    def outcome(self, *words, **variables):
        report = json.loads(self.execute(PROGRAM, "check", "--reuse", "--format=json", *words, **variables).output)
        return report["stats"]["reused"], self.failing(report)

    def test_a_proof_lasts_until_something_that_it_used_changes(self):
        self.assertEqual(self.outcome(), (0, []))
        self.edit("src/widths.c", "static const", "// moved\nint unused(void) { return 1; }\nstatic const")
        self.assertEqual(self.outcome(), (3, []))
        for name, old, new, broken in [("src/widths.c", "{100,", "{50,", "one"), ("src/limit.h", "200", "50", "two"), ("limit.txt", "300", "050", "three")]:
            self.edit(name, old, new)
            self.assertEqual(self.outcome()[1], [broken])
            self.edit(name, new, old)
            self.assertEqual(self.outcome(), (2, []))
        self.assertEqual(self.outcome(BREAK="1"), (2, ["three"]))

    def test_another_question_or_another_tool_reuses_nothing(self):
        self.outcome()
        self.write("own.c", "#include <shapeproof_rules.h>\nbool sp_project_rules(const struct sp_check * c, const struct sp_tensor * t) { return true; }")
        self.assertEqual(self.outcome("--set=n=1..150"), (0, ["one"]))
        for words in [["--backend=cuda"], ["--as-of=2026-01-01"], ["--rules=own.c"], ["--", "-DUNUSED"]]:
            self.assertEqual(self.outcome(*words), (0, []), words)
        other = self.write("other", PROGRAM.read_bytes() + b"\0")
        other.chmod(0o755)
        self.assertEqual(json.loads(self.succeed(other, "check", "--reuse", "--format=json"))["stats"]["reused"], 0)

    def test_a_damaged_record_is_no_proof(self):
        self.edit("src/limit.h", "200", "50")
        self.outcome()
        records = [path for path in CACHE.glob("*.proof") if path.stat().st_mtime >= self.folder.stat().st_mtime and '"two"' in path.read_text()]
        self.assertTrue(records)
        for path in records:
            record = json.loads(path.read_text())
            record["content"]["report"]["findings"] = []
            path.write_text(json.dumps(record))
        self.assertEqual(self.outcome()[1], ["two"])

    def test_an_accepted_finding_is_reused_at_its_new_line(self):
        self.edit("src/limit.h", "200", "50")
        self.check("--reuse", "--write-baseline", verdict="passed")
        self.edit("h.c", "static int multiply", "\n\nstatic int multiply")
        report = self.check("--reuse", verdict="passed")
        self.assertEqual((report["stats"]["reused"], report["accepted"][0]["line"]), (3, 11))
        self.assertEqual(self.check("--reuse", "--no-baseline", verdict="failed")["findings"][0]["condition"], "for arch=two: n >= 51")


class Changed(Project):
    def test_only_a_change_to_an_input_is_checked(self):
        self.assert_error("git", "--changed")
        self.git("init", "--quiet")
        self.git("add", "--all")
        self.assertEqual(self.check("--changed", verdict="passed")["stats"]["parts"], 3)
        self.commit()
        self.write("notes.md", "more")
        self.assertEqual(self.check("--changed", verdict="passed")["stats"]["parts"], 0)
        self.edit("limit.txt", "300", "50")
        self.assertEqual(self.failing(self.check("--changed", verdict="failed")), ["three"])
        self.git("checkout", "limit.txt")
        self.edit("src/limit.h", "200", "50")
        self.assertEqual(self.failing(self.check("--changed", "h.c", verdict="failed")), ["two"])
        self.commit()
        self.check("--changed", verdict="passed")
        self.check("--changed", "HEAD~", verdict="failed")
        self.assert_error("nowhere must be a commit", "--changed=nowhere")

    def test_a_source_that_the_database_lacks_is_an_error(self):
        self.commit()
        self.write("src/new é.c", "int more;")
        self.check("--changed", verdict="passed")
        self.git("add", "--all")
        self.assert_error("src/new é.c is not in", "--changed")

    def test_what_the_budget_cuts_short_is_named_and_is_no_proof(self):
        self.commit()
        self.edit("src/widths.c", "n > LIMIT", "__builtin_cbrt(n) < 0")
        words = ["--changed", "--set=n=1..100000000", "--arch=two"]
        self.check(*words, "--timeout=0.1", verdict="unknown")
        report = self.check(*words, "--budget=2", verdict="passed")
        self.assertTrue(report["partial"])
        self.assertIn("two" if report["left"] else "left to CI", "".join(report["left"] + report["unchecked"]["other"]))
        self.assertNotIn("proved", [a["verdict"] for a in report["architectures"]])


class Shards(Project):
    def shards(self, count, *words):
        for i in range(1, count + 1):
            report = self.check(f"--shard={i}/{count}", *words)
            self.assertNotEqual(report["verdict"], "proved")
            self.write(f"{i}.json", json.dumps(report))
        return [f"{i}.json" for i in range(1, count + 1)]

    def test_only_all_the_shards_of_one_check_are_a_proof(self):
        files = self.shards(2)
        self.assertEqual(sorted(a["name"] for a in self.check(*files, command="merge", verdict="proved")["architectures"]), ["one", "three", "two"])
        self.assertEqual(self.check(files[0], command="merge", verdict="unknown")["undecided"][0]["part"], "shard 2/2")
        self.assert_error("every shard", files[0], "--write-baseline", command="merge")
        self.assert_error("both shard 1/2", files[0], files[0], command="merge")
        for name, text, cause in [("cut", (self.folder / files[1]).read_text()[:99], "cut:1:"), ("empty", "", "empty:"), ("whole", json.dumps(self.check()), "not the report of a shard")]:
            self.assert_error(cause, files[0], self.write(name, text).name, command="merge")
        self.edit("src/limit.h", "200", "201")
        self.write(files[1], json.dumps(self.check("--shard=2/2")))
        self.assert_error("different checks", *files, command="merge")
        self.assert_error("from 1 to N", "--shard=0/2")

    def test_merged_shards_say_what_one_check_does(self):
        self.edit(".shapeproof.yaml", "sources", "settings: [{n: 1..40}, {n: 41..250}]\nsources")

        def essence(report):
            return ([(f["fingerprint"], f["architectures"]) for f in report["findings"]], sorted((a["name"], a["verdict"]) for a in report["architectures"]),
                    [s["ranges"]["n"] for s in report["settings"]], report["coverage"], report["assumptions"])

        files = self.shards(4, "--coverage")
        self.assertEqual(essence(self.check(*files, command="merge", verdict="failed")), essence(self.check("--coverage")))
        self.check(*files, "--write-baseline", command="merge", verdict="passed")
        self.check(verdict="passed")

    def test_a_slip_that_no_shard_can_see_stops_the_merge(self):
        self.assert_error("unknown parameter 'm'", *self.shards(2, "--set=m=1"), command="merge")


unittest.main()
