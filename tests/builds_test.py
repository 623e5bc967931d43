"""Compile databases as CMake, Meson and Bear really write them."""
import json
import os
import unittest

from program import TOOLCHAIN, ProgramTest

BODY = 'int64_t n = sp_range("n", 1, 512); return multiply(8, n > 100 ? width() : 8);'
MODEL = "#ifndef WIDTH\n#define WIDTH 8\n#endif\nint one(void);\nstatic int own = WIDTH;\nint width(void) { return own * one(); }\n"
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_library(model src/model.c src/one.c)\n"
MESON = "project('p', 'c')\nstatic_library('model', 'src/model.c', 'src/one.c', c_pch: 'pch/common.h')\n"
CLANG = str(TOOLCHAIN / "bin/clang")
GCC = next((path for path in ["/usr/bin/gcc"] if os.path.exists(path)), CLANG)


class Project(ProgramTest):
    def setUp(self):
        super().setUp()
        self.harness(BODY, "int width(void);")
        self.write("src/model.c", MODEL)
        self.write("src/one.c", "int one(void) { return 1; }\n")
        self.write("pch/common.h", "#define WIDTH 8\n")
        self.write("CMakeLists.txt", CMAKE)
        self.write(".shapeproof.yaml", "version: 1\nharness: h.c\nbuild: build\nsources: [src]\n")

    def cmake(self, *words):
        self.succeed("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *words, CC=GCC)

    def database(self, *commands):
        entries = [{"directory": str(self.folder), "command": command, "file": command.split()[-1]} for command in [*commands, "cc -c src/one.c"]]
        self.write("build/compile_commands.json", json.dumps(entries))

    def conditions(self, *words):
        report = self.check("--audit=0", *words)
        self.assertIn(report["verdict"], ["proved", "failed"], report)
        return [f["condition"] for f in report["findings"]]

    def follows(self, name, old, new):
        self.assertEqual(self.conditions(), [])
        self.edit(name, old, new)
        self.assertEqual(self.conditions(), ["n >= 101"])
        self.edit(name, new, old)


class Generators(Project):
    def test_cmake(self):
        self.write("CMakeLists.txt", CMAKE + "target_precompile_headers(model PRIVATE pch/common.h)\ntarget_include_directories(model PRIVATE pch)\n")
        for words in [["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_C_COMPILER_LAUNCHER=ccache"], ["-GNinja", f"-DCMAKE_C_COMPILER={CLANG}"],
                      ["-DCMAKE_C_USE_RESPONSE_FILE_FOR_INCLUDES=ON"], ["-GNinja Multi-Config", "-DCMAKE_UNITY_BUILD=ON"]]:
            with self.subTest(words=words):
                self.succeed("rm", "-rf", "build")
                self.cmake(*words)
                self.succeed("cmake", "--build", "build")
                self.follows("pch/common.h", "8", "9")

    def test_meson(self):
        self.write("meson.build", MESON)
        for compiler, unity in [(GCC, "on"), (CLANG, "off")]:
            with self.subTest(compiler=compiler):
                self.succeed("rm", "-rf", "build")
                self.succeed("meson", "setup", "build", f"--unity={unity}", CC=f"ccache {compiler}")
                self.follows("pch/common.h", "8", "9")
        self.follows("meson.build", "c_pch: 'pch/common.h'", "c_args: '-DWIDTH=9'")

    def test_bear(self):
        self.write("Makefile", f"all:\n\t{CLANG} -DWIDTH=8 -c src/model.c src/one.c\n")
        self.write("build/.keep", "")
        self.succeed("bear", "--output", "build/compile_commands.json", "--", "make")
        self.follows("src/one.c", "1;", "2;")
        self.edit("Makefile", "=8", "=9")
        self.assert_error("Makefile has changed since it was written")

    def test_a_stale_database_is_written_again_or_refused(self):
        self.write("CMakeLists.txt", CMAKE + "include(options.cmake)\n")
        self.write("options.cmake", "add_compile_definitions(WIDTH=8)\n")
        for generator in ["Unix Makefiles", "Ninja"]:
            self.succeed("rm", "-rf", "build")
            self.cmake("-G", generator)
            self.follows("options.cmake", "8", "9")
        self.write("copy/compile_commands.json", (self.folder / "build/compile_commands.json").read_text())
        self.write("options.cmake", "mistake(")
        self.assert_error("generate it again", "-p", "copy")
        self.assert_error("could not be generated again")


class Unity(Project):
    def test_members_see_each_other_as_they_do_in_the_build(self):
        self.write("src/a.c", "#define WIDTH 9\n")
        self.edit("CMakeLists.txt", "src/model.c", "src/a.c src/model.c")
        self.cmake("-DCMAKE_UNITY_BUILD=ON")
        self.assertEqual(self.conditions(), ["n >= 101"])

    def test_members_that_clash_or_bring_a_main(self):
        self.edit("CMakeLists.txt", "src/one.c", "src/one.c src/more.c")
        self.edit(".shapeproof.yaml", "sources: [src]\n", "")
        for text in ["static int own = 1;\n", "int main(void) { return 0; }\n"]:
            self.write("src/more.c", text)
            self.cmake("-DCMAKE_UNITY_BUILD=ON")
            self.follows("src/one.c", "1;", "2;")

    def test_lint_reads_each_member_and_each_included_source(self):
        bad = "void f(struct ggml_tensor * t) {\n    ggml_view_1d(0, t, 1, t->ne[0]);\n}\n"
        self.write("src/one.c", bad)
        self.edit("src/model.c", "#ifndef", "#include <ggml.h>\n#ifndef")
        self.cmake("-DCMAKE_UNITY_BUILD=ON")
        self.write("all.c", '#include "src/model.c"\n#include "src/one.c"\n')
        for words in [[], ["src/one.c"], ["all.c"]]:
            self.assertEqual([(f["file"], f["line"]) for f in self.check(*words, command="lint", verdict="failed")["findings"]], [("src/one.c", 2)])


class Flags(Project):
    def test_no_spelling_is_dropped(self):
        self.write("nine.h", "#define WIDTH 9\n")
        self.write("outer.rsp", "\ufeff-O2\r\n@inner.rsp\r\n")
        self.write("inner.rsp", "-D 'WIDTH=4 + 5'")
        for flags in ["-Wp,-MD,x.d,-DWIDTH=9", "-Wp,-DWIDTH=9 -UWIDTH", "-Xpreprocessor -D -Xpreprocessor WIDTH=9", "--define-macro=WIDTH=9", "--define-macro WIDTH=9", "--include=nine.h",
                      "--include nine.h", "-Xclang -include -Xclang nine.h", "--imacros=nine.h", "@outer.rsp", "-DWIDTH=__OPTIMIZE__ -O2", "-DWIDTH=__FAST_MATH__ -ffast-math",
                      "-DWIDTH=__STDC_HOSTED__*8 -ffreestanding", "-DWIDTH=__STDC_VERSION__/201112*8 --std c99"]:
            with self.subTest(flags=flags):
                self.database(f"env -i distcc /opt/gcc-14 {flags} -c src/model.c")
                self.assertEqual(self.conditions(), ["n >= 101"])
        self.database("cc -DWIDTH=9 --undefine-macro=WIDTH -fconserve-stack -c src/model.c")
        self.assertIn("the build's -fconserve-stack", " ".join(self.check(verdict="proved")["assumptions"]))

    def test_what_is_missing_is_an_error(self):
        self.write("loop.rsp", "@loop.rsp")
        for command, cause in [("cc @absent.rsp", "cannot read"), ("cc @loop.rsp", "nest more than 16"), ("cc '-DX", "entry 1 lacks"), ("cc -include-pch x.pch", "precompiled header")]:
            self.database(f"{command} -c src/model.c")
            self.assert_error(cause)
        self.database("cc -c src/model.c", "cc -c src/model.c")
        text = (self.folder / "build/compile_commands.json").read_text()
        for cut in [text[:-1], text[:text.rindex("{")], ""]:
            self.write("build/compile_commands.json", cut)
            self.assert_error("not a valid compile database")

    def test_each_way_of_compiling_a_file_is_checked(self):
        self.database("cc -c src/model.c", "cc -DUNUSED -c src/model.c")
        self.assertEqual(self.check(verdict="proved")["stats"]["regions"], 2)
        self.database("cc -c src/model.c", "cc -DWIDTH=9 -c src/model.c", "cc -DWIDTH=8 -c src/model.c")
        for words in [[], ["--reuse"], ["--certificate=c.smt2", "--capture=graphs.json"]]:
            self.assertEqual(self.conditions(*words), ["for src/model.c compiled with -DWIDTH=9: n >= 101"])
        self.check("--write-baseline", verdict="passed")
        self.check(verdict="passed")


unittest.main()
