"""Runs shapeproof as its users do, in a scratch folder."""
import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path.cwd()
PROGRAM = ROOT / "cli/shapeproof"
TOOLCHAIN = Path(os.environ["TOOLCHAIN"])
TOOLS = Path(os.environ["TOOLS"])
CACHE = Path(os.environ["SHARED_CACHE"])
SCRATCH = Path(os.environ["TEST_TMPDIR"]).resolve()
LIBRARY = ROOT / "runtime/libshapeproof.so"
ENVIRONMENT = {**os.environ, "SHAPEPROOF_CACHE": str(CACHE), "GGML_NO_BACKTRACE": "1", "HOME": str(SCRATCH), "PATH": f"{TOOLS}/bin:{os.environ['PATH']}"}
STATUSES = {"proved": 0, "passed": 0, "failed": 1, "error": 2, "unknown": 3}

PRELUDE = """#include <ggml.h>
#include <shapeproof.h>
#include <stdio.h>
#include <stdlib.h>
static int multiply(int64_t k, int64_t other_k) {
    struct ggml_init_params params = {1 << 20, NULL, true};
    struct ggml_context * ctx = ggml_init(params);
    struct ggml_tensor * a = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, k, 2);
    ggml_build_forward_expand(ggml_new_graph(ctx), ggml_mul_mat(ctx, a, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, other_k, 3)));
    ggml_free(ctx);
    return 0;
}
"""


# For the examples of `shapeproof explain`.
NOTATION = """
static struct ggml_context * ctx;
static struct ggml_tensor * make(enum ggml_type type, int rank, const int64_t * ne) { return ggml_new_tensor(ctx, type, rank, ne); }
#define MAKE(type, ...) make(type, sizeof((int64_t[]){__VA_ARGS__}) / 8, (int64_t[]){__VA_ARGS__})
""" + "".join(f"#define {name}(...) MAKE(GGML_TYPE_{name}, __VA_ARGS__)\n" for name in ["F32", "F16", "I32", "Q8_0", "IQ1_M"])
START = "ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, true}); struct ggml_cgraph * graph = ggml_new_graph(ctx);"

# A helper in attention.h, and three layers that call it on line 14 of model.c.
LAYERS = ("""static struct ggml_tensor * by_heads(struct ggml_context * ctx, struct ggml_tensor * x, int64_t n_head, int layer) {
    const int64_t n_embd_head = 16, n_tokens = x->ne[1];
    struct ggml_tensor * heads = ggml_reshape_3d(ctx, x, n_embd_head, n_head, n_tokens);
    return ggml_cont(ctx, ggml_permute(ctx, ggml_format_name(heads, "heads-%d", layer), 0, 2, 1, 3));
}
""", """#include <ggml.h>
#include <shapeproof.h>
#include "attention.h"
#ifndef N_HEAD
#define N_HEAD 4
#endif
int main(void) {
    const int64_t n_ubatch = sp_range("n_ubatch", 1, 4096), n_seqs = sp_range("n_seq_max", 1, 8), n_embd = 64;
    const int64_t n_tokens = (n_ubatch + n_seqs - 1) / n_seqs * n_seqs;
    struct ggml_context * ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    struct ggml_tensor * x = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_embd, n_tokens);
    for (int layer = 0; layer < 3; layer++) {
        x = ggml_mul_mat(ctx, ggml_new_tensor_2d(ctx, GGML_TYPE_F32, n_embd, n_embd), x);
        x = by_heads(ctx, x, N_HEAD, layer);
        x = ggml_reshape_2d(ctx, ggml_cont(ctx, ggml_permute(ctx, x, 0, 2, 1, 3)), n_embd, n_tokens);
    }
    ggml_build_forward_expand(ggml_new_graph(ctx), x);
}
""")


@dataclass
class Run:
    status: int
    output: str
    errors: str


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))

    def write(self, name: str, text: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def harness(self, body: str, before: str = "", name: str = "h.c") -> str:
        """`multiply(k, other_k)` builds a graph, and aborts on line 9 unless the two are equal."""
        self.write(name, f"{PRELUDE}{before}\nint main(void) {{\n{body}\n}}\n")
        return name

    def execute(self, *command: str | Path, **variables: str) -> Run:
        done = subprocess.run(command, cwd=self.folder, env={**ENVIRONMENT, **variables}, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        return Run(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))

    def shapeproof(self, *words: str | Path) -> Run:
        return self.execute(PROGRAM, *words)

    def succeed(self, *command: str | Path, **variables: str) -> str:
        run = self.execute(*command, **variables)
        self.assertEqual(run.status, 0, run.output + run.errors)
        return run.output

    def succeed_with(self, *words: str | Path) -> str:
        return self.succeed(PROGRAM, *words)

    def git(self, *words: str) -> str:
        return self.succeed("git", "-c", "user.name=test", "-c", "user.email=", *words).strip()

    def commit(self) -> None:
        self.git("init", "--quiet")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=state")

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def build(self, source: str | Path, *flags: str, output: str = "program", compiler: str = "") -> Path:
        """With the toolchain's ggml; by clang, unless another compiler is named."""
        driver = compiler or TOOLCHAIN / ("bin/clang++" if str(source).endswith(".cpp") else "bin/clang")
        run = self.execute(driver, *([] if "-Werror" in flags else ["-w"]), "-g", f"-I{ROOT}/runtime/include", f"-idirafter{TOOLCHAIN}/include", source, *flags, f"-L{TOOLCHAIN}/lib",
                           f"-Wl,-rpath,{TOOLCHAIN}/lib", "-lggml-base", "-lggml-cpu", "-pthread", "-o", output)
        self.assertEqual(run.status, 0, run.errors)
        return self.folder / output

    def check(self, *words: str, verdict: str | None = None, command: str = "check") -> dict[str, Any]:
        run = self.shapeproof(command, "--format", "json", *words)
        report: dict[str, Any] = json.loads(run.output)
        self.assertEqual(STATUSES[report["verdict"]], run.status)
        if verdict:
            self.assertEqual(report["verdict"], verdict, json.dumps(report)[:3000])
        return report

    def assert_error(self, cause: str, *words: str, command: str = "check") -> None:
        self.assertIn(cause, self.check(*words, verdict="error", command=command)["error"])


def holds(expression: str, point: dict[str, Any]) -> bool:
    """Evaluates a case's expectation, or the numeric part of a report's condition."""
    python = expression.replace("&&", " and ").replace("||", " or ").replace("/", "//")
    functions = {"min": min, "max": max, "round_up": lambda x, y: (x + y - 1) // y * y, "always": True}
    return bool(eval(python, {"__builtins__": {}, **functions}, point))


OPERATIONS: dict[str, Any] = {"times": lambda x, y: x * y, "over": lambda x, y: x // y if y > 0 else 0, "min": min, "max": max,
              "if": lambda x, y, z: y if x else z, "and": lambda x, y: int(bool(x and y))}


def value(term: Any, point: dict[str, int]) -> int:
    if isinstance(term, str):
        return point[term]
    kind, *rest = term
    if kind == "sum":
        return int(rest[0]) + sum(int(factor) * value(part, point) for factor, part in zip(rest[1::2], rest[2::2]))
    if kind in OPERATIONS:
        return int(OPERATIONS[kind](*(value(part, point) for part in rest)))
    x = value(rest[0], point)
    return int(((rest[1] is None or int(rest[1]) <= x) and (rest[2] is None or x <= int(rest[2]))) == (kind == "within"))


def failing_pieces(report: dict[str, Any], points: list[dict[str, int]]) -> Iterator[tuple[dict[str, Any], set[int]]]:
    """The choices of each piece of each finding, and the indices of the points in it. It takes a shard's report."""
    for finding in report["findings"] + report["accepted"]:
        holding = [{i for i, point in enumerate(points) if value(condition, point)} for condition in finding["points"]["conditions"]]
        for piece in finding["points"]["pieces"]:
            yield piece["choices"], set(range(len(points))).intersection(*(holding[i] for i in piece["where"]))
