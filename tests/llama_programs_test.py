"""llama.cpp's packaged programs give the same output under `shapeproof run`, and no alarm.

The model is generated, unless --test_env=MODEL=FILE names one.
"""
import json
import os
import re
import socket
import subprocess
import time
import unittest
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from model import write_model
from program import ENVIRONMENT, PROGRAM, SCRATCH, TOOLCHAIN, ProgramTest

MODEL = os.environ.get("MODEL") or write_model(SCRATCH / "model.gguf")
COMMON = ["-m", MODEL, "-t", "1", "-ngl", "0"]
LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class LlamaPrograms(ProgramTest):
    def assert_passed(self, status, errors):
        self.assertEqual(status, 0, errors[-3000:])
        self.assertRegex(errors, r"[1-9]\d+ nodes on CPU(?s:.*) graphs checked, 0 violations")

    def test_cli(self):
        command = [TOOLCHAIN / "bin/llama-cli", *COMMON, "-p", "name three colours", "-n", "24", "-c", "512", "--temp", "0", "--single-turn", "--simple-io", "--no-show-timings"]

        def answer(run):
            return run.output.partition("> name three colours")[2]

        plain = self.execute(*command)
        self.assertRegex(answer(plain), r"[a-z]{3}(?s:.*)Exiting")
        for options in [[], ["--backend", "cuda", "--capture", "graphs"]]:
            watched = self.shapeproof("run", *options, "--", *command)
            self.assert_passed(watched.status, watched.errors)
            self.assertEqual(answer(watched), answer(plain))
        self.check("graphs", verdict="proved")
        self.check("graphs", "--backend", "cuda", "--as-of", "2026-08-21", verdict="proved")

    def test_bench(self):
        command = [TOOLCHAIN / "bin/llama-bench", *COMMON, "-p", "64", "-n", "4", "-r", "1", "-fa", "0,1", "-ctk", "f16,q8_0", "-o", "json"]
        watched = self.shapeproof("run", "--backend", "cuda", "--", *command)
        self.assert_passed(watched.status, watched.errors)
        self.assertRegex(watched.errors, r"nodes on BLAS, which has only the general rules")

        def rows(run):
            return [{key: value for key, value in row.items() if not re.search("_ns|_ts|time", key)} for row in json.loads(run.output)]

        self.assertEqual(rows(watched), rows(self.execute(*command)))

    def serve(self, *prefix):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]

        def complete(prompt):
            body = json.dumps({"prompt": prompt, "n_predict": 8, "temperature": 0, "cache_prompt": False}).encode()
            for _ in range(600):
                try:
                    return json.load(LOOPBACK.open(f"http://127.0.0.1:{port}/completion", body))["content"]
                except OSError:  # it is still starting
                    self.assertIsNone(server.poll())
                    time.sleep(0.1)
            self.fail("the server did not answer")

        command = [*prefix, TOOLCHAIN / "bin/llama-server", *COMMON, "-c", "1024", "-np", "3", "--host", "127.0.0.1", "--port", str(port)]
        with (self.folder / "log").open("w") as log, subprocess.Popen(command, env=ENVIRONMENT, stdout=log, stderr=log) as server:
            try:
                with ThreadPoolExecutor(6) as pool:
                    answers = list(pool.map(complete, [f"the days of the week are monday{' and' * i}" for i in range(6)]))
            finally:
                server.terminate()
        return answers, server.returncode, (self.folder / "log").read_text(errors="replace")

    def test_server_with_parallel_requests(self):
        answers, status, errors = self.serve(PROGRAM, "run", "--backend", "cuda", "--")
        self.assert_passed(status, errors)
        self.assertTrue(all(answers))
        self.assertEqual(answers, self.serve()[0])


unittest.main()
