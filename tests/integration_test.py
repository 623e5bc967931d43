"""shapeproof in other tools: pre-commit, Bazel, GitHub's workflows, build systems, shells and terminals."""
import os
import pty
import re
import shutil
import subprocess
import unittest

from program import ENVIRONMENT, LIBRARY, PROGRAM, ROOT, TOOLCHAIN, ProgramTest

SOURCE = (ROOT / "bazel/defs.bzl").resolve().parents[1]
ARCHITECTURES = """int arch = sp_choice("arch", (const char *[]){"one", "two", NULL});
    int64_t n = sp_range("n", 1, 99);
    return multiply(n, arch ? width(n) : n);"""


class PreCommit(ProgramTest):
    def test_a_new_bug_blocks_the_commit_and_an_old_one_does_not(self):
        hooks, project = self.folder / "hooks", self.folder / "project"
        (hooks / "packaging").mkdir(parents=True)
        for name in [".pre-commit-hooks.yaml", "packaging/hook"]:
            shutil.copy(ROOT / name, hooks / name)
        self.folder = hooks
        self.commit()
        revision = self.git("rev-parse", "HEAD")
        self.folder = project
        self.write(".pre-commit-config.yaml", f"repos:\n- repo: {hooks.as_uri()}\n  rev: {revision}\n  hooks: [{{id: shapeproof, args: []}}, {{id: shapeproof-lint, args: []}}]\n")
        self.write(".shapeproof.yaml", "version: 1\nharness: " + self.harness('int64_t n = sp_range("n", 1, 99);\n// here\nreturn multiply(8, 8 + (n > 50));'))
        self.check("--write-baseline", verdict="passed")
        self.commit()
        self.succeed("pre-commit", "install")

        def commit_with(line):
            self.edit("h.c", "// here", f"{line}\n// here")
            run = self.execute("git", "-c", "user.name=test", "-c", "user.email=", "commit", "--all", "--message=edit", SHAPEPROOF_PROGRAM=str(PROGRAM))
            self.git("reset", "--hard")
            return run.status, re.findall(r"^(h.c:\d+):.*\[(.*)\]$", run.errors, re.M)

        self.assertEqual(commit_with("n += 0;"), (0, []))
        self.assertEqual(commit_with("if (n == 7) abort();"), (1, [("h.c:17", "abort")]))
        self.assertEqual(commit_with("if (!n) ggml_view_1d(0, 0, n, n);"), (1, [("h.c:17", "lint-bytes")]))


class Bazel(ProgramTest):
    def test_another_workspace_spreads_a_check_over_shards(self):
        stubs = "".join(f'local_repository(name = "{stub.name}", path = "{stub}")\n' for stub in (SOURCE / "bazel/stubs").iterdir())
        self.write("WORKSPACE", f"""{stubs}local_repository(name = "shapeproof", path = "{SOURCE}")
load("@shapeproof//bazel:defs.bzl", "shapeproof_program")
shapeproof_program(name = "shapeproof_program", path = "{PROGRAM.resolve()}")""")
        self.write("BUILD", """load("@shapeproof//bazel:defs.bzl", "shapeproof_test")
genrule(name = "limit", outs = ["include/limit.h"], cmd = "echo '#define LIMIT (BASE + EXTRA)' >$@")
cc_library(name = "width", srcs = ["width.c"], hdrs = ["include/limit.h"], includes = ["include"], local_defines = ["BASE=90"], copts = ["-D EXTRA=9"])
shapeproof_test(name = "shapes", srcs = ["h.c"], deps = [":width"], shard_count = 2)
shapeproof_test(name = "wider", srcs = ["h.c"], deps = [":width"], shard_count = 2, args = ["--set n=1..100"])""")
        self.write("width.c", "#include <limit.h>\nlong width(long n) { return n > LIMIT ? 1 : n; }")
        self.harness(ARCHITECTURES, "long width(long n);")
        (installed,) = [path for path in (TOOLCHAIN / "share/bazel/install").iterdir() if path.is_dir()]  # conda has patched this copy
        run = self.execute(TOOLCHAIN / "bin/bazel-real", "--batch", f"--install_base={installed}", f"--output_base={self.folder}.out", "test", "--noenable_bzlmod",
                           "--repo_env=CC=clang", "--test_env=SHAPEPROOF_CACHE", "--spawn_strategy=local", "--incompatible_check_sharding_support", "//:shapes", "//:wider",
                           PATH=f"{TOOLCHAIN}/bin:{os.environ['PATH']}", JAVA_HOME=str(TOOLCHAIN / "lib/jvm"))
        self.assertRegex(run.output, r"//:shapes +PASSED(?s:.*)//:wider +FAILED in 1 out of 2", run.errors)
        logs = [(self.folder / f"bazel-testlogs/wider/shard_{i}_of_2/test.log").read_text() for i in [1, 2]]
        self.assertIn("passed: no finding in shard 1/2", logs[0])
        self.assertIn("for arch=two: n >= 100", logs[1])


class Packaging(ProgramTest):
    def test_the_workflow_passes_actionlint(self):
        self.succeed("actionlint", ROOT / "packaging/github/shapeproof.yml")

    def test_the_runtime_is_found_by_pkg_config_and_by_cmake_wherever_it_is_moved(self):
        self.succeed(ROOT / "packaging/runtime/install", "staged", "1.2.3", LIBRARY, ROOT / "runtime/libshapeproof_check.a")
        prefix = (self.folder / "staged").rename(self.folder / "moved")
        name = self.harness('return multiply(8, sp_range("n", 8, 9));')
        flags = self.succeed("pkg-config", "--cflags", "--libs", "shapeproof >= 1.2", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig").split()
        self.write("CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(shapeproof 1.2 REQUIRED)
add_executable(user {name})
target_include_directories(user PRIVATE {TOOLCHAIN}/include)
target_link_libraries(user shapeproof::runtime {TOOLCHAIN}/lib/libggml-base.so)""")
        self.succeed("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_COMPILER={TOOLCHAIN}/bin/clang")
        self.succeed("cmake", "--build", "build")
        for program in [self.build(name, *flags, f"-Wl,-rpath,{prefix}/lib"), self.folder / "build/user"]:
            self.succeed(program, SHAPEPROOF_POINT="n=8")
            self.assertIn("[mul-mat-inner]", self.execute(program, SHAPEPROOF_POINT="n=9").errors)

    def test_the_package_has_the_pins_of_the_toolchain(self):
        pins = dict(re.findall(r"- ([\w.]+)=([\d.]+)", (SOURCE / "environment.yml").read_text()))
        used = re.findall(r"- ([\w.]+) (\d[\d.]*\d)", (ROOT / "packaging/conda/recipe.yaml").read_text())
        self.assertGreater(len(used), 15)
        self.assertEqual([(name, pins[name]) for name, _ in used], used)


class CommandLine(ProgramTest):
    def test_help_has_examples_whose_options_exist(self):
        self.assertRegex(self.succeed(PROGRAM, "--version"), r"^shapeproof \d+\.\d+\.\d+\n$")
        commands = re.findall(r"^  (\w+)  +[A-Z]", self.succeed(PROGRAM, "--help"), re.M)
        helps = {command: self.succeed(PROGRAM, command, "--help").split("Examples:") for command in commands}
        self.assertEqual(len(helps), 12)
        for command, words in re.findall(r"shapeproof (\w+)(.*)", "".join(examples for _, examples in helps.values())):
            for option in re.findall(r" (--?[a-z][\w-]*)", re.sub(r"'.*'| -- .*", "", words)):
                self.assertIn(f"\n  {option} ", helps[command][0])

    def test_each_shell_completes_commands_options_and_values(self):
        for shell in ["bash", "zsh", "fish"]:
            self.write(shell, self.succeed(PROGRAM, "completion", shell))
        for line, expected in [("li", "lint"), ("check x.c --wr", "--write-baseline"), ("merge --format s", "sarif"), ("explain view-b", "view-bounds")]:
            typed = f"shapeproof {line}"
            in_bash = 'source ./bash; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _shapeproof; echo "${COMPREPLY[@]}"'
            in_zsh = 'zmodload zsh/zpty; zpty z zsh -f; zpty -w z "source ./zsh"; zpty -w z "$1"$\'\\t\\C-aprint -r -- $((6 * 7)) \'; zpty -r z out "*42 shapeproof*"$\'\\n\'; print -r -- ${out##*42 }'
            self.assertEqual(self.succeed("bash", "-c", in_bash, "-", typed).split(), [expected])
            self.assertEqual(self.succeed("fish", "-c", "source ./fish; complete -C $argv[1]", typed).split()[0], expected)
            self.assertEqual(self.succeed("timeout", "60", "zsh", "-fc", in_zsh, "-", typed).split()[-1], expected)

    def test_colour_is_only_for_a_terminal_that_wants_it(self):
        def on_terminal(**variables):
            ours, theirs = pty.openpty()
            subprocess.run([PROGRAM, "check", ROOT / "testdata/captures/version_1.json"], stdout=theirs, env={**ENVIRONMENT, "TERM": "xterm", **variables}, check=False)
            return b"\033[1;" in os.read(ours, 1 << 16)

        self.assertEqual([on_terminal(), on_terminal(NO_COLOR=""), on_terminal(NO_COLOR="1"), on_terminal(TERM="dumb")], [True, True, False, False])


unittest.main()
