"""`shapeproof run`, the library alone, and captures."""
import json
import re
import shutil
import signal
import subprocess
import sys
import unittest

from program import ENVIRONMENT, LIBRARY, PROGRAM, ROOT, TOOLCHAIN, ProgramTest

SOURCE = ROOT / "testdata/programs/compute.c"
ENTRIES = ["plain", "backend", "scheduled", "allocated"]


def line_with(text):
    return next(i for i, line in enumerate(SOURCE.read_text().splitlines(), 1) if text in line)


class Running(ProgramTest):
    def setUp(self):
        super().setUp()
        self.program = self.build(SOURCE)

    def watch(self, *words, options=()):
        return self.shapeproof("run", *options, "--", self.program, *words)

    def test_each_entry_point_is_checked_once(self):
        gcc = shutil.which("gcc", path=f"{TOOLCHAIN}/bin:/usr/bin")
        for program in [self.program, *([self.build(SOURCE, "-O2", output="by_gcc", compiler=gcc)] if gcc else [])]:
            for entry in ENTRIES:
                with self.subTest(entry=entry, program=program.name):
                    run = self.shapeproof("run", "--", program, entry, "good", "7")
                    self.assertEqual((run.status, run.output), (7, "computed\n"), run.errors)
                    self.assertRegex(run.errors, r"2 nodes on CPU\n.*1 graph checked, 0 violations")
                    run = self.shapeproof("run", "--", program, entry, "overrun")
                    self.assertEqual((run.status, run.output, "[view-bounds]" in run.errors), (1, "", True), run.errors)

    def test_a_reused_graph_is_counted_and_read_again(self):
        self.assertRegex(self.watch("reused", "good").errors, r"42 nodes on CPU\n.*21 graphs checked, 0 violations")
        run = self.watch("reused", "stretched")
        self.assertEqual((run.status, "[view-bounds]" in run.errors), (1, True), run.errors)

    def test_a_report_has_what_a_maintainer_asks_for(self):
        errors = self.watch("scheduled", "overrun", "0", "it's", "--api-key", "hunter2").errors
        for expected in ["cache (view)  f32  ne [4, 4, 1, 1]  nb [4, 32, 128, 128]", "offset 20 of cache  f32  ne [8, 4, 1, 1]", "made by ggml_view_2d (VIEW)",
                         f"compute.c:{line_with('ggml_view_2d')}:", "in build", "silently wrong, on CPU", "program ... ... 0 ... --api-key ..."]:
            self.assertIn(expected, errors)

    def test_an_assertion_in_a_constructor_gets_the_same_report(self):
        run = self.watch("plain", "mismatch")
        self.assertEqual(run.status, 1)
        self.assertRegex(run.errors, rf"(?s)\[mul-mat-inner\].*compute.c:{line_with('ggml_mul_mat')}:.*ne \[8, 4, 1, 1\].*ne \[9, 2, 1, 1\].*command")
        self.assertIn("[argument]", self.watch("plain", "bad-axis").errors)

    def test_cuda_can_be_asked_about_without_a_gpu(self):
        for entry in ENTRIES:
            self.assertEqual(self.watch(entry, "gapped").status, 0)
            run = self.watch(entry, "gapped", options=["--backend", "cuda"])
            self.assertEqual((run.status, "[cuda-layout]" in run.errors), (1, True), run.errors)

    def test_keep_going_reports_a_place_once_for_each_process(self):
        run = self.watch("threads", "overrun", options=["--keep-going"])
        self.assertEqual((run.status, run.output, run.errors.count("broken rule")), (1, "computed\n", 1))
        self.assertIn("81 graphs checked", run.errors)
        run = self.watch("fork", "overrun", options=["--keep-going"])
        self.assertEqual(len(set(re.findall(r"^  process +(\d+)", run.errors, re.M))), 2)
        self.assertEqual(run.errors.count("2 nodes on CPU"), 2)

    def test_a_violation_in_a_child_is_not_lost(self):
        run = self.shapeproof("run", "--", "sh", "-c", '"$0" plain overrun; exit 0', self.program)
        self.assertEqual(run.status, 1)

    def test_a_program_with_no_graph_is_not_passed(self):
        for command, status in [(["true"], 3), (["false"], 1), ([self.build(self.write("s.c", "int main(void) {}"), output="s")], 3)]:
            run = self.shapeproof("run", "--", *command)
            self.assertEqual((run.status, "no graph was seen" in run.errors), (status, True))
        for words in [["--", "./absent"], [], ["--backend", "tpu", "true"], ["--set", "n=1", "true"]]:
            self.assertEqual(self.shapeproof("run", *words).status, 2)

    def test_signals_are_forwarded(self):
        for body, status in [('trap "exit 9" TERM; echo; while :; do sleep 0.05; done', 9), ("echo; exec sleep 60", -signal.SIGTERM)]:
            with subprocess.Popen([PROGRAM, "run", "sh", "-c", body], env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                process.stdout.readline()
                process.terminate()
                self.assertEqual(process.wait(), status)

    def test_the_library_works_alone(self):
        run = self.execute(self.program, "scheduled", "good", LD_PRELOAD=str(LIBRARY))
        self.assertEqual((run.status, "1 graph checked" in run.errors), (0, True))
        self.assertEqual(self.execute(self.program, "scheduled", "overrun", LD_PRELOAD=str(LIBRARY)).status, -signal.SIGABRT)
        run = self.execute(self.program, "backend", "gapped", LD_PRELOAD=str(LIBRARY), SHAPEPROOF_BACKEND="cuda", SHAPEPROOF_KEEP_GOING="1")
        self.assertEqual((run.status, run.output), (1, "computed\n"))
        self.assertEqual(self.execute(self.program, "plain", "good", LD_PRELOAD=str(LIBRARY), SHAPEPROOF_BACKEND="gpu").status, 2)

    def test_a_ggml_that_is_loaded_later_is_found(self):
        plugin = self.build(SOURCE, "-shared", "-fPIC", output="plugin.so")
        script = "import ctypes, sys; ctypes.CDLL(sys.argv[1]).main(3, (ctypes.c_char_p * 3)(b'', b'scheduled', b'overrun'))"
        run = self.shapeproof("run", sys.executable, "-c", script, plugin)
        self.assertEqual((run.status, "[view-bounds]" in run.errors), (1, True), run.errors)

    def test_one_call_serves_a_static_build(self):
        (archive,) = (ROOT / "runtime").glob("libshapeproof_check*.a")
        program = self.build(SOURCE, "-DCALLS_CHECK", str(archive), "-ljansson", output="calling")
        self.assertEqual(self.execute(program, "plain", "good").status, 0)
        run = self.execute(program, "plain", "overrun")
        self.assertEqual((run.status, "[view-bounds]" in run.errors), (-signal.SIGABRT, True))

    def test_unknown_structs_are_refused(self):
        self.write("other/ggml.h", (TOOLCHAIN / "include/ggml.h").read_text().replace("#define GGML_MAX_SRC            10", "#define GGML_MAX_SRC 12"))
        self.write("other.c", """#include <ggml.h>
            #include <string.h>
            static struct ggml_tensor tensors[2];
            struct ggml_tensor * ggml_new_tensor_4d(struct ggml_context * c, enum ggml_type type, int64_t a, int64_t b, int64_t d, int64_t e) {
                tensors[0] = (struct ggml_tensor){.type = type, .ne = {a, b, d, e}, .nb = {2, 2 * a, 2 * a * b, 2 * a * b * d}};
                return tensors;
            }
            struct ggml_tensor * ggml_view_1d(struct ggml_context * c, struct ggml_tensor * a, int64_t n, size_t at) {
                tensors[1] = (struct ggml_tensor){.op = GGML_OP_VIEW, .op_params = {at}, .src = {a}, .view_src = a, .view_offs = at};
                return tensors + 1;
            }
            struct ggml_tensor * ggml_set_name(struct ggml_tensor * t, const char * name) { strcpy(t->name, name); return t; }""")
        for flags, status in [([], 0), (["-Iother"], 2)]:
            other = self.build("other.c", "-shared", "-fPIC", *flags, output="libother.so")
            run = self.shapeproof("run", self.build(SOURCE, str(other)), "plain", "good")
            self.assertEqual((run.status, "does not know" in run.errors), (status, status == 2), run.errors)

    def test_a_capture_is_checked_later(self):
        self.assertEqual(self.watch("allocated", "gapped", options=["--capture", "graph.json"]).status, 0)
        graph = json.loads((self.folder / "graph.json").read_text())
        self.assertEqual((graph["version"], [t["buffer"] for t in graph["tensors"]]), (1, ["compute"] * 3))
        self.assertTrue(graph["backends"]["CPU"]["description"])
        self.check("graph.json", verdict="proved")
        self.write("pretty.json", "\ufeff" + json.dumps(graph, indent=2).replace("\n", "\r\n"))
        for name in ["graph.json", "pretty.json"]:
            (finding,) = self.check(name, "--backend", "cuda", verdict="failed")["findings"]
            self.assertEqual((finding["rule"], finding["tensors"][1]["nb"]), ("cuda-layout", [4, 32, 128, 128]))
        self.assertEqual(self.watch("scheduled", "gapped", options=["--capture", "graph.json", "--backend", "cuda"]).status, 1)
        self.check("graph.json", verdict="failed")

    def test_a_stored_capture_still_opens(self):
        (finding,) = self.check(str(ROOT / "testdata/captures/version_1.json"), verdict="failed")["findings"]
        self.assertEqual((finding["rule"], finding["tensors"][0]["offset"]), ("view-bounds", 20))

    def test_damaged_captures_are_errors(self):
        text = (ROOT / "testdata/captures/version_1.json").read_text()
        for cause, damaged in [("is empty", ""), ("near end of file", text[:200].rpartition(",")[0]), ("version 2 is not known", text.replace('"version":1', '"version":2')),
                               ("not an integer", text.replace('"version":1', '"version":"1"')), ("impossible", text.replace('"block":1', '"block":0')), ("not there", text.replace('"tensor":1', '"tensor":99')),
                               ("no earlier tensor", text.replace('"parent":0', '"parent":1')), ("no graph from", "GGUF\3\0\0\0")]:
            with self.subTest(cause=cause):
                self.assert_error(cause, str(self.write("graph", damaged)))

    def test_a_capture_never_replaces_another_kind_of_file(self):
        model = self.write("model.gguf", "GGUF")
        self.assertEqual((self.watch("plain", "good", options=["--capture", model]).status, model.read_text()), (2, "GGUF"))


unittest.main()
