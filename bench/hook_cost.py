"""Times `check --changed` against the compile of the file that changed, and over a run of commits.

It works in the given tree, which must be a clean git checkout with a baseline, and puts it back as it was.
"""
import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import database


@dataclass
class Tree:
    shapeproof: Path
    build: Path
    root: Path

    def git(self, *words: str) -> str:
        return subprocess.run(["git", *words], cwd=self.root, check=True, capture_output=True, text=True).stdout.strip()

    def hook(self, revision: str = "HEAD") -> tuple[float, dict[str, Any]]:
        start = time.perf_counter()
        done = subprocess.run([self.shapeproof, "check", "-p", self.build, "--changed", revision, "--format", "json"], cwd=self.root, capture_output=True, check=False)
        return time.perf_counter() - start, json.loads(done.stdout)

    def compile(self, file: Path) -> float:
        entry = next(entry for entry in database.read(self.build) if entry.file == file)
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            entry.compile(Path(folder, "unit.o"))
            return time.perf_counter() - start


def time_edit(tree: Tree, file: Path, text: bytes) -> tuple[float, dict[str, Any]]:
    original = file.read_bytes()
    try:
        file.write_bytes(text)
        seconds, report = tree.hook()
    finally:
        file.write_bytes(original)
    if report["verdict"] != "passed" or report["left"]:
        sys.exit(f"the hook did not pass in full after an edit to {file}: {report['error'] or report['verdict']}")
    return seconds, report


def with_new_code(text: bytes) -> bytes:
    """Changes the function that builds the graph, so that no proof can be reused."""
    edited, count = re.subn(rb"(?m)^(\s*)(ggml_build_forward_expand\()", rb"\1{ volatile long long edit = %d; (void) edit; } \2" % time.time_ns(), text)
    if not count:
        sys.exit("the file has no line that starts with ggml_build_forward_expand")
    return edited


def measure_file(tree: Tree, file: Path, bystander: Path, rounds: int) -> None:
    samples: dict[str, list[float]] = {"compile": [], "code edited": [], "comment edited": [], "other file edited": []}
    _, report = time_edit(tree, file, with_new_code(file.read_bytes()))  # fills the cache
    print(f"{file.name}: {', '.join(a['name'] for a in report['architectures'])}; {report['stats']['regions']} regions")
    for _ in range(rounds):
        samples["compile"].append(tree.compile(file))
        edited = with_new_code(file.read_bytes())
        for name, path, text, reused in [("code edited", file, edited, False), ("comment edited", file, edited + b"// new\n", True),
                                         ("other file edited", bystander, bystander.read_bytes() + b"\n", False)]:
            if path != file:
                time_edit(tree, path, text)  # lets the hook see that the edit before was undone
            seconds, report = time_edit(tree, path, text)
            if bool(report["stats"]["reused"]) != reused or bool(report["stats"]["parts"]) != (path == file):
                sys.exit(f"{name}: the hook did other work than this row stands for: {report['stats']}")
            samples[name].append(seconds)
    unit = statistics.median(samples["compile"])
    for name, times in samples.items():
        print(f"{file.name:24} {name:18} {statistics.median(times):7.2f} s {statistics.median(times) / unit:6.2f} x", flush=True)


def replay(tree: Tree, commits: list[str]) -> None:
    start = tree.git("branch", "--show-current") or tree.git("rev-parse", "HEAD")
    times = []
    try:
        for commit in commits:
            tree.git("checkout", "--quiet", "--detach", commit)
            seconds, report = tree.hook("HEAD~")
            if report["error"] and re.search("generate|stale", report["error"]):  # as the message tells a user to
                subprocess.run(["cmake", tree.build], check=True, capture_output=True)
                seconds, report = tree.hook("HEAD~")
            times.append(seconds)
            print(f"{seconds:6.2f} s  {report['verdict']:7} {len(report['architectures']):3} checked {len(report['left']):3} left  {tree.git('log', '-1', '--format=%s')[:70]}", flush=True)
    finally:
        tree.git("checkout", "--quiet", start)
    print(f"{len(times)} commits: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="Bazel's output folder")
    parser.add_argument("build", type=Path, help="the folder of a compile_commands.json, inside the tree")
    parser.add_argument("files", type=Path, nargs="*", help="model files to edit")
    parser.add_argument("--other", default="LICENSE", help="a tracked file that the check does not read, from the tree's top")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--replay", metavar="FIRST..LAST", help="check out each of these commits, and time the hook on its changes")
    options = parser.parse_args()
    tree = Tree(options.programs.resolve() / "cli/shapeproof", options.build.resolve(), options.build.resolve().parent)
    tree.root = Path(tree.git("rev-parse", "--show-toplevel"))
    if tree.git("status", "--porcelain", "--untracked-files=no"):
        sys.exit(f"{tree.root} has changes that are not committed")
    for file in options.files:
        measure_file(tree, file.resolve(), tree.root / options.other, options.rounds)
    if options.replay:
        replay(tree, tree.git("rev-list", "--reverse", "--first-parent", options.replay).split())


if __name__ == "__main__":
    main()
