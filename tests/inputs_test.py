"""Whatever a proof depends on is seen by the cache, by --reuse and by --changed."""
import json
import unittest

from program import PROGRAM, ProgramTest

BODY = 'int64_t n = sp_range("n", 1, 512); return multiply(8, n > 100 ? width() : 8);'
HEADERS = "#include <dirent.h>\n#include <fcntl.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <sys/stat.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
CMAKE = """cmake_minimum_required(VERSION 3.16)
project(p C)
include(cmake/options.cmake)
add_library(model src/model.c)
target_include_directories(model PRIVATE override include ${CMAKE_BINARY_DIR})
"""


class Project(ProgramTest):
    def setUp(self):
        super().setUp()
        self.harness(BODY, "int width(void);")
        self.model("WIDTH", '#include "cfg/dims.h"')
        for name, text in {"include/cfg/dims.h": "#define WIDTH 8\n", "override/cfg/.keep": "", "cmake/options.cmake": "", "CMakeLists.txt": CMAKE, "notes.md": "",
                           ".gitignore": "build\n", ".shapeproof.yaml": "version: 1\nharness: h.c\nbuild: build\n"}.items():
            self.write(name, text)
        self.cmake()

    def model(self, width, before=""):
        self.write("src/model.c", f"{HEADERS}{before}\nint width(void) {{ return {width}; }}\n")

    def cmake(self, *words):
        self.succeed("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *words)

    def report(self, *words, **variables):
        return json.loads(self.execute(PROGRAM, "check", "--format=json", "--audit=0", *words, **variables).output)

    def passes(self):
        """From then on, an edit that is no input costs nothing."""
        self.commit()
        self.assertEqual(self.report("--reuse")["verdict"], "proved")
        self.write("notes.md", (self.folder / "notes.md").read_text() + "more")
        self.assertEqual(self.report("--changed")["stats"]["parts"], 0)

    def fails(self, **variables):
        self.git("add", "--all")
        for words in [["--changed"], ["--reuse"], ["--changed"]]:
            self.assertEqual(self.report(*words, **variables)["verdict"], "failed", words)


class Compiling(Project):
    def test_a_header_that_shadows_another_comes_and_goes(self):
        self.passes()
        self.write("override/cfg/dims.h", "#define WIDTH 9\n")
        self.fails()
        self.write("override/cfg/dims.h", "#define WIDTH 8\n")
        self.write("include/cfg/dims.h", "#define WIDTH 9\n")
        self.passes()
        self.git("rm", "-r", "override")
        self.fails()

    def test_a_header_that_is_only_asked_for(self):
        self.model("WIDTH", '#if __has_include("deep/er/wide.h")\n#define WIDTH 9\n#else\n#define WIDTH 8\n#endif')
        self.write("include/deep/er/.keep", "")
        self.passes()
        self.write("include/deep/er/wide.h", "")
        self.fails()

    def test_an_embedded_file(self):
        self.model("bytes[0]", 'static const char bytes[] = {\n#embed "width.bin"\n};')
        self.write("src/width.bin", b"\x08")
        self.passes()
        self.write("src/width.bin", b"\x09")
        self.fails()

    def test_a_file_that_the_assembler_includes(self):
        self.model("bytes[0]", f'extern const char bytes[]; __asm__(".data; bytes: .incbin \\"{self.folder}/width.bin\\"; .text");')
        self.write("width.bin", b"\x08")
        self.commit()
        self.check("--reuse", verdict="proved")
        self.write("width.bin", b"\x09")
        self.fails()

    def test_build_files_and_flags(self):
        self.write("include/cfg/dims.h", "#ifndef WIDTH\n#define WIDTH 8\n#endif\n")
        self.passes()
        self.write("cmake/options.cmake", "add_compile_definitions(WIDTH=9)\n")
        self.fails()
        self.write("cmake/options.cmake", "")
        self.passes()
        self.cmake("-DCMAKE_C_FLAGS=-DWIDTH=9")
        self.fails()

    def test_a_generated_header(self):
        self.model("WIDTH", '#include "made.h"')
        self.write("build/made.h", "#define WIDTH 8\n")
        self.passes()
        self.commit()
        self.write("build/made.h", "#define WIDTH 9\n")
        self.fails()


class Running(Project):
    def test_each_way_of_looking_at_a_file(self):
        ways = ['syscall(SYS_access, "data/new", F_OK) == 0', 'fstatat(open("data", O_RDONLY), "old", &status, 0) + status.st_size', 'lstat("data/new", &status) == 0',
                'scandir("data", &names, NULL, NULL) - 3', 'getc(fopen("data/old", "r")) != EOF']
        for way in ways:
            with self.subTest(way=way):
                self.succeed("rm", "-rf", "data")
                self.write("data/old", "")
                self.model(f"8 + ({way})", "static struct stat status; static struct dirent ** names;")
                self.passes()
                self.write("data/new" if "old" not in way else "data/old", "x")
                self.fails()

    def test_a_data_file_with_no_earlier_check(self):
        self.model('getc(fopen("width.bin", "r"))')
        self.write("width.bin", b"\x08")
        self.commit()
        self.write("width.bin", b"\x09")
        self.fails()

    def test_the_environment(self):
        self.model('8 + !!getenv("WIDE")')
        self.passes()
        self.fails(WIDE="1")
        for head, list_ in [("int main(int c, char ** v, char ** e) {", "e"), ("extern char ** environ; int main(void) {", "environ")]:
            self.harness(f'int wide = 0; for (char ** at = {list_}; *at; at++) wide |= strncmp(*at, "WIDE=", 5) == 0; return multiply(8, 8 + wide);', HEADERS)
            self.edit("h.c", "int main(void) {", head)
            self.assertEqual([self.report("--reuse", **variables)["verdict"] for variables in [{}, {"WIDE": "1"}]], ["proved", "failed"])


class Repositories(Project):
    def setUp(self):
        super().setUp()
        for words in [["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=first"]]:
            self.git("-C", "include", *words)
        self.write(".gitmodules", '[submodule "include"]\npath = include\nurl = ./include\nignore = dirty\n')
        self.commit()
        self.edit("include/cfg/dims.h", "8", "9")

    def test_a_submodule_is_edited_and_then_moves(self):
        self.fails()
        self.git("-C", "include", "commit", "--quiet", "--all", "--message=second")
        self.fails()

    def test_a_hook_that_git_runs(self):
        self.git("-C", "include", "commit", "--quiet", "--all", "--message=second")
        self.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec '{PROGRAM}' check --changed >.git/said 2>&1\n").chmod(0o755)
        for words in [["--all"], ["include"]]:
            self.assertEqual(self.execute("git", "-c", "user.name=test", "-c", "user.email=", "commit", "--message=wide", *words).status, 1)
            self.assertIn("[mul-mat-inner]", (self.folder / ".git/said").read_text())

    def test_compiling_does_not_spend_the_budget(self):
        self.assertEqual(self.report("--changed", "--budget=0.001")["verdict"], "failed")


unittest.main()
