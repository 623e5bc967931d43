"""No output loses a file or repeats a secret."""
import json
import os
import stat
import subprocess
import threading
import unittest

from program import ENVIRONMENT, LIBRARY, PROGRAM, ROOT, ProgramTest

GOOD = 'int64_t n = sp_range("n", 1, 9); return multiply(n, n);'
OUTPUTS = {"--certificate": "; shapeproof certificate", "--capture": "shapeproof-graph"}


class Files(ProgramTest):
    def read(self, name):
        return (self.folder / name).read_text()

    def test_only_a_file_of_its_own_kind_is_replaced_and_only_on_success(self):
        source = self.read(self.harness(GOOD))
        for option, mark in OUTPUTS.items():
            name = option.strip("-")
            self.assert_error(f"h.c exists and is no {name}", "h.c", option, "h.c")
            self.assert_error("Is a directory", "h.c", option, ".")
            self.check("h.c", option, name, verdict="proved")
            first = self.read(name)
            self.assertIn(mark, first)
            self.assert_error("unknown parameter", "h.c", option, name, "--set=mistyped=1")
            self.assertEqual(self.read(name), first)
            (self.folder / name).chmod(0o600)
            (self.folder / f"{name}.link").symlink_to(name)
            self.check("h.c", option, f"{name}.link", "--set=n=2..3", verdict="proved")
            self.assertEqual((self.read(name) != first, self.read(name).count(mark), stat.S_IMODE((self.folder / name).stat().st_mode)), (True, 1, 0o600))
        self.assert_error("is no capture", "h.c", "--capture=certificate")
        self.assertEqual(self.read("h.c"), source)

    def through_pipe(self, *words):
        pipe, received = self.folder / "pipe", []
        os.mkfifo(pipe)
        reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
        reader.start()
        self.succeed(PROGRAM, *words)
        reader.join(60)
        self.assertTrue(pipe.is_fifo())
        pipe.unlink()
        return received[0]

    def test_a_pipe_is_written_through(self):
        self.harness(GOOD)
        for option, mark in OUTPUTS.items():
            self.assertIn(mark, self.through_pipe("check", "h.c", option, "pipe"))
        self.assertIn('"checks"', self.through_pipe("check", "h.c", "--write-baseline", "--baseline=pipe"))
        program = self.build(ROOT / "testdata/programs/compute.c")
        self.assertEqual(self.through_pipe("run", "--capture=pipe", "--", program, "fork", "good").count("shapeproof-graph"), 2)

    def test_baselines_that_are_written_at_once_keep_each_entry(self):
        names = [self.harness(f"return multiply(1, {i + 2});", name=f"h{i}.c") for i in range(4)]
        checks = [subprocess.Popen([PROGRAM, "check", name, "--write-baseline"], cwd=self.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL) for name in names]
        self.assertEqual([check.wait() for check in checks], [0] * 4)
        self.assertEqual(sorted(json.loads(self.read(".shapeproof-baseline.json"))["checks"]), names)


class Captures(ProgramTest):
    def setUp(self):
        super().setUp()
        self.build(ROOT / "testdata/programs/compute.c")

    def watch(self, script):
        return self.shapeproof("run", "--capture=graphs.json", "--", "sh", "-c", script)

    def test_all_processes_of_one_run_share_the_file(self):
        self.assertEqual(self.watch("./program plain good; ./program plain overrun; true").status, 1)
        self.check("graphs.json", verdict="failed")
        run = self.watch("kill -ABRT $$")
        self.assertEqual(("died of signal 6" in run.errors, "statically" in run.errors), (True, False), run.errors)
        self.check("graphs.json", verdict="failed")
        self.assertEqual(self.watch("./program plain good").status, 0)
        self.check("graphs.json", verdict="proved")
        self.assertEqual([path.name for path in self.folder.glob("graphs*")], ["graphs.json"])

    def test_a_child_that_outlives_the_program_counts(self):
        run = self.watch("./program plain good; (while kill -0 $$; do sleep 0.1; done; ./program plain overrun) &")
        self.assertEqual((run.status, run.errors.endswith("2 graphs checked, 1 violation\n")), (1, True), run.errors)

    def test_the_library_alone_appends_to_a_capture_and_to_nothing_else(self):
        notes = self.write("notes", "precious")
        for name in ["notes", "graphs.json", "graphs.json"]:
            run = self.execute("./program", "plain", "good", LD_PRELOAD=str(LIBRARY), SHAPEPROOF_CAPTURE=name)
            self.assertEqual("is no capture" in run.errors, name == "notes")
        self.assertEqual((notes.read_text(), len((self.folder / "graphs.json").read_text().splitlines())), ("precious", 2))


class Secrets(ProgramTest):
    HIDDEN = [["--api_key", "hunter2"], ["--HF_TOKEN=hunter2"], ["-hft", "hunter2"], ["--Api-Key", "73737"], ["--password", "--hunter2"], ["-phunter2"], ["hunter2"],
              ["-mu", "https://me:hunter2@host.invalid/m.gguf"], ["--url=http://host.invalid/?t=hunter2&f=/m.gguf"], ["--kwargs", '{"k": "hunter2"}'], ["-m", "/hunter2/m.gguf"]]

    def assert_kept(self, text):
        self.assertNotRegex(text, "hunter2|73737")

    def test_reports_and_captures(self):
        program = self.build(ROOT / "testdata/programs/compute.c")
        run = self.shapeproof("run", "--capture=graphs.json", "--", program, "plain", "overrun", "0", *sum(self.HIDDEN, []), "-ub", "512", "--cache_type_k=q8_0", "-ngl", "-1")
        self.assertIn("--api_key ... --HF_TOKEN=... -hft ...", run.errors)
        self.assertIn("-m m.gguf -ub 512 --cache_type_k=q8_0 -ngl -1\n", run.errors)
        self.assert_kept(run.errors + (self.folder / "graphs.json").read_text())

    def test_error_messages(self):
        self.write("src/llama-context.cpp", "")
        self.write("compile_commands.json", json.dumps([{"directory": ".", "command": "c++ -c src/llama-context.cpp", "file": "src/llama-context.cpp"}]))
        commands = [["check", "-p", ".", "--args", "--api-key", "hunter2"], ["check", "--api-key=hunter2"], ["run", "KEY=hunter2", "server"], ["run", "server --key hunter2"]]
        commands += [["check", "-p", ".", "--args", text] for text in ["--api-key=hunter2", "KEY=hunter2 llama-server", "--new hunter2", "--api-key a hunter2", "-m https://me:hunter2@host.invalid/m"]]
        for command in commands:
            run = self.shapeproof(*command)
            self.assertEqual(run.status, 2)
            self.assert_kept(run.output + run.errors)

    def test_bug_reports(self):
        self.succeed(PROGRAM, "repro", self.harness("return multiply(1, 2);"), "--", "-DAPI_KEY=hunter2", "-DWIDTH=9")
        (report,) = self.folder.glob("shapeproof-repro/*/report.md")
        self.assertIn("-DWIDTH=9", report.read_text())
        self.assert_kept(report.read_text())


unittest.main()
