"""What goes wrong around a check gives no proof, leaves no process behind, and does not spoil the next one."""
import json
import os
import random
import signal
import subprocess
import time
import unittest
from pathlib import Path

from program import ENVIRONMENT, PROGRAM, ROOT, SCRATCH, ProgramTest

HEADERS = "#include <pthread.h>\n#include <signal.h>\n#include <string.h>\n#include <sys/resource.h>\n#include <unistd.h>\n"
FAILING = 'int64_t n = sp_range("n", 1, 999); return multiply(8, 8 + (n == 777));'
OWN_CACHE = SCRATCH / "cache"


class Faults(ProgramTest):
    def start(self, *command, **options):
        return subprocess.Popen(command, cwd=self.folder, env={**ENVIRONMENT, "SHAPEPROOF_CACHE": str(OWN_CACHE)}, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **options)

    def verdict(self, process):
        return json.loads(process.communicate()[0])["verdict"], process.returncode

    def check_alone(self, *before):
        return self.verdict(self.start(*before, PROGRAM, "check", "h.c", "--format=json"))

    def harnesses(self):
        """The living processes of this test's folder."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                found += [entry.name] if (entry / "cwd").readlink() == self.folder and ".program" in (entry / "exe").readlink().name else []
            except OSError:
                pass
        return found

    def wait_until(self, condition):
        for _ in range(6000):
            if condition():
                return
            time.sleep(0.01)
        self.fail(f"still running: {self.harnesses()}")

    def test_a_run_that_is_killed_or_runs_out_of_memory_is_no_proof(self):
        hog = "setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, 1 << 20}); memset(malloc(1 << 30), 1, 1 << 30);"
        for disaster in ["raise(SIGKILL);", "if (!getenv(\"SHAPEPROOF_POINT\")) kill(getppid(), SIGKILL), pause();", hog]:
            with self.subTest(disaster=disaster):
                name = self.harness(f'if (sp_range("n", 1, 99) == 70) {{ {disaster} }} return multiply(1, 1);', HEADERS)
                self.assertIn(self.check(name)["verdict"], ["unknown", "failed"])
                self.wait_until(lambda: not self.harnesses())

    def test_a_question_that_the_solver_cannot_answer_is_no_proof(self):
        name = self.harness("""int64_t x = sp_range("x", 1, 1000000), y = sp_range("y", 1, 1000000), z = sp_range("z", 1, 1000000);
            return multiply(1, 1 + (x * x * x + y * y * y == z * z * z));""")
        self.check(name, "--timeout=1", verdict="unknown")

    def test_children_and_threads_that_never_end_are_ended(self):
        forever = "static void * forever(void * p) { for (;;) pause(); }"
        for start in ["if (!fork()) forever(0);", "pthread_create(&(pthread_t){0}, NULL, forever, NULL);"]:
            name = self.harness(f'int64_t n = sp_range("n", 1, 9); {start} return multiply(8, 8 + (n == 7));', HEADERS + forever)
            self.assertEqual(self.check(name, verdict="failed")["findings"][0]["witness"], {"n": 7})
            self.wait_until(lambda: not self.harnesses())

    def test_an_interruption_ends_every_process(self):
        for number, when in [(signal.SIGINT, "sp_is_proving()"), (signal.SIGTERM, "!sp_is_proving()")]:
            self.harness(f'sp_range("n", 1, 9); if ({when}) {{ fork(); fopen("waiting", "w"); for (;;) pause(); }} return multiply(1, 1);', HEADERS)
            process = self.start(PROGRAM, "check", "h.c", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            self.wait_until((self.folder / "waiting").exists)
            process.send_signal(number)
            self.assertEqual((process.communicate()[0], process.returncode), (b"", -number))
            self.wait_until(lambda: not self.harnesses())
            (self.folder / "waiting").unlink()

    def test_a_full_disk_is_an_error_and_is_forgotten(self):
        for blocks in [0, 16, 256]:
            self.harness(f"/* {blocks} */ {FAILING}")
            self.assertEqual(self.check_alone("sh", "-c", f'trap "" XFSZ; ulimit -f {blocks}; exec "$@"', "-"), ("error", 2))
            self.assertEqual(self.check_alone(), ("failed", 1))

    def test_a_damaged_cache_is_made_again(self):
        self.harness(FAILING, f'const char * mark = "{self.folder.name}";')
        self.check_alone()
        draw = random.Random(7)
        for damage in [lambda data: data[:len(data) // 2], lambda data: b"", lambda data: bytes(byte ^ (draw.random() < 0.001) for byte in data[:99999]) + data[99999:]]:
            own = [path for path in OWN_CACHE.iterdir() if path.is_file() and (self.folder.name.encode() in path.read_bytes() or path.suffix == ".program")]
            self.assertLessEqual({".o", ".bc", ".inputs", ".program"}, {path.suffix for path in own})
            for path in own:
                path.write_bytes(damage(path.read_bytes()))
            self.assertEqual(self.check_alone(), ("failed", 1))

    def test_runs_may_share_a_cache(self):
        self.harness(FAILING)
        processes = [self.start(PROGRAM, "check", "h.c", "--format=json", "--reuse") for _ in range(3)]
        self.assertEqual([self.verdict(process) for process in processes], [("failed", 1)] * 3)

    def test_one_worker_finds_what_several_do(self):
        for case in ["mean_pooling.c", "view_overrun.c"]:
            words = [PROGRAM, "check", ROOT / "testdata" / case, "--format=json"]
            reports = [json.loads(self.execute(*before, *words).output) for before in [[], ["taskset", "-c", str(min(os.sched_getaffinity(0)))]]]
            for report in reports:
                del report["stats"]
            self.assertEqual(*reports)


unittest.main()
