"""The cache: its limit, `shapeproof cache`, and clones."""
import json
import os
import re
import shutil
import subprocess
import time
import unittest

from program import ENVIRONMENT, PROGRAM, ROOT, ProgramTest

MEGABYTE = bytes(range(256)) * 4096


class Cache(ProgramTest):
    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"

    def with_cache(self, *words, **variables):
        return self.execute(PROGRAM, *words, SHAPEPROOF_CACHE=str(self.cache), **variables)

    def plant(self, digit, age):
        path = self.write(f"cache/{digit * 32}.o", MEGABYTE)
        os.utime(path, (time.time() - age,) * 2)
        return path

    def test_what_was_used_longest_ago_goes_first_and_nothing_foreign_goes(self):
        self.write("a.c", "int a;")
        oldest, old, recent = self.plant("a", 3000), self.plant("b", 2000), self.plant("c", 1000)
        foreign = [self.write("cache/notes.txt", "mine"), self.write(f"cache/{'d' * 32}.jpg", MEGABYTE)]
        self.assertRegex(self.with_cache("cache").output, r"size +3\.0 MiB in 3 entries\nlimit +5\.0 GiB")
        self.assertEqual(self.with_cache("lint", "a.c", SHAPEPROOF_CACHE_SIZE="1.5M").status, 0)
        self.assertEqual([path.exists() for path in [oldest, old, recent]], [False, False, True])

        os.symlink(self.write("kept/file", "mine").parent, self.cache / ("e" * 32))
        self.assertIn("in 0 entries", self.with_cache("cache", "clear").output)
        self.assertEqual([path.exists() for path in [recent, *foreign, self.folder / "kept/file"]], [False, True, True, True])

    def test_a_size_is_read_as_people_write_it(self):
        for text, shown in [("2G", "2.0 GiB"), ("2 GB", "2.0 GiB"), ("500mb", "500.0 MiB"), ("1.5GiB", "1.5 GiB"), ("", "5.0 GiB")]:
            self.assertIn(f"limit    {shown}", self.with_cache("cache", SHAPEPROOF_CACHE_SIZE=text).output)
        for text in ["5", "-1G", "big", "5Gx", "1e30G"]:
            run = self.with_cache("cache", SHAPEPROOF_CACHE_SIZE=text)
            self.assertEqual((run.status, "with its unit" in run.errors), (2, True), text)
        self.assertEqual(self.with_cache("cache", "purge").status, 2)

    def test_clearing_spares_a_running_check_and_a_use_makes_an_entry_new(self):
        name = self.harness('if (getenv("WAIT")) { fclose(fopen("started", "w")); while (access("go", F_OK)) usleep(1000); }\n'
                            'int64_t n = sp_range("n", 1, 9); return multiply(n, n == 7 ? 1 : n);', "#include <unistd.h>")
        self.assertEqual(self.with_cache("check", name).status, 1)
        for path in self.cache.iterdir():
            os.utime(path, (0, 0))
        unused = self.plant("a", 1000)
        with subprocess.Popen([PROGRAM, "check", name, "--format=json"], cwd=self.folder, env={**ENVIRONMENT, "SHAPEPROOF_CACHE": str(self.cache), "WAIT": "1"},
                              stdout=subprocess.PIPE) as running:
            while not (self.folder / "started").exists() and running.poll() is None:
                time.sleep(0.01)
            self.assertGreater(max(path.stat().st_mtime for path in self.cache.glob("*.program")), unused.stat().st_mtime)
            self.assertIn("in use", self.with_cache("cache", "clear").output)
            self.assertEqual((unused.exists(), len(list(self.cache.glob("*.program")))), (False, 1))
            self.write("go", "")
            self.assertEqual([finding["condition"] for finding in json.load(running.stdout)["findings"]], ["n == 7"])
        self.assertIn("in 0 entries", self.with_cache("cache", "clear").output)

    def test_a_clone_compiles_nothing_and_reports_its_own_lines(self):
        def check(clone):
            shutil.copytree(ROOT / "testdata/tiny_tree", self.folder / clone, copy_function=shutil.copyfile)
            source = self.folder / clone / "src/tiny.c"
            source.write_text(f"{source.read_text()}\nconst char * own_name = __FILE__; // {self.folder.name}\n")
            self.write(f"{clone}/build/compile_commands.json", json.dumps([{"directory": str(self.folder / clone), "file": "src/tiny.c", "command": f"cc '-I{source.parent}' -c src/tiny.c"}]))
            run = self.shapeproof("check", "-p", f"{clone}/build", "--profile", f"{clone}/profile", "--arch", "pooled", "--verbose")
            shutil.rmtree(self.folder / clone)
            return run.output, re.findall(r"shapeproof: compile.*: (\S+)", run.errors)

        first, compiled = check("first")
        self.assertIn(str(self.folder / "first/src/tiny.c"), compiled)
        self.assertRegex(first, r"^src/tiny.c:\d+:\d+: error.*\n +\d+ \| .*ggml_")
        self.assertEqual(check("second clone"), (first, []))


unittest.main()
