"""Plants faults in a llama.cpp tree's graph builders, and exits with 1 if one that fails natively comes out proved.

It edits the tree, which must be a clean git checkout, and puts it back as it was.
"""
import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mutations import ROUNDING, VARIABLE, Call, Mutation, call_at, mutations_of, with_switches

ROUNDING_FILES = ["src/llama-context.cpp", "src/llama-kv-cache.cpp", "src/llama-kv-cache-iswa.cpp"]


@dataclass
class Mutant:
    arch: str
    file: Path
    line: int
    mutation: Mutation


@dataclass
class Tree:
    programs: Path
    root: Path
    options: list[str]

    def run(self, command: list[str | Path], arch: str, number: int) -> dict[str, Any]:
        done = subprocess.run([*command, *self.options, "--arch", arch], cwd=self.root, env=os.environ | {VARIABLE: str(number)}, stdout=subprocess.PIPE, check=False)
        report: dict[str, Any] = json.loads(done.stdout)
        if report.get("error"):
            sys.exit(report["error"])
        return report

    def check(self, arch: str, number: int, *words: str) -> dict[str, Any]:
        """With no audit, so that a proof is the covering's alone."""
        return self.run([self.programs / "cli/shapeproof", "check", "--format=json", "--no-baseline", "--audit=0", *words], arch, number)

    def sample(self, arch: str, number: int, seconds: str) -> dict[str, Any]:
        return self.run([self.programs / "bench/sample", "first", seconds], arch, number)

    def require_proof(self, arch: str, *words: str) -> dict[str, Any]:
        report = self.check(arch, -1, *words)
        if report["verdict"] != "proved":
            sys.exit(f"{arch} is not proved even with no mutation: {json.dumps(report['findings'] or report['undecided'])[:2000]}")
        return report


def list_mutants(tree: Tree, architectures: list[str], mutate: Callable[[Call], list[Mutation]]) -> list[Mutant]:
    """A call goes to the first architecture that reaches it."""
    sites: dict[tuple[Path, int, int], str] = {}
    for arch in architectures:
        for call in tree.require_proof(arch, "--coverage")["coverage"]["calls"]:
            if call["status"] == "proved" and call["file"].endswith(".cpp"):
                sites.setdefault((tree.root / call["file"], call["line"], call["column"]), arch)
    for file in (tree.root / name for name in ROUNDING_FILES):
        for number, line in enumerate(file.read_text("latin-1").split("\n"), 1):
            sites |= {(file, number, found.start() + 1): architectures[0] for found in re.finditer(ROUNDING, line.split("//")[0])}
    mutants = []
    for (file, line_number, column), arch in sorted(sites.items()):
        text = file.read_text("latin-1")
        start = sum(len(line) + 1 for line in text.split("\n")[:line_number - 1]) + column - 1
        mutants += [Mutant(arch, file, line_number, mutation) for mutation in mutate(call_at(text, start))]
    return mutants


def clean_root(build: Path) -> Path:
    root = Path(subprocess.check_output(["git", "rev-parse", "--show-toplevel"], cwd=build, text=True).strip())
    if subprocess.check_output(["git", "status", "--porcelain", "--untracked-files=no"], cwd=root):
        sys.exit(f"{root} has changes that are not committed")
    return root


@contextmanager
def planted(mutants: list[Mutant]) -> Iterator[None]:
    """Each goes by its index."""
    originals = {mutant.file: mutant.file.read_bytes() for mutant in mutants}
    try:
        for file, text in originals.items():
            own = {number: mutant.mutation for number, mutant in enumerate(mutants) if mutant.file == file}
            file.write_text(with_switches(text.decode("latin-1"), own), "latin-1")
        yield
    finally:
        for file, text in originals.items():
            file.write_bytes(text)


def evenly_by_kind(mutants: list[Mutant], rng: random.Random) -> list[Mutant]:
    seen: Counter[str] = Counter()
    ranked = []
    for mutant in rng.sample(mutants, len(mutants)):
        seen[mutant.mutation.kind] += 1
        ranked.append((seen[mutant.mutation.kind], mutant))
    return [mutant for _, mutant in sorted(ranked, key=lambda pair: pair[0])]


def judge(tree: Tree, mutants: list[Mutant], wanted: int, seconds: str) -> Counter[tuple[str, bool, str]]:
    outcomes: Counter[tuple[str, bool, str]] = Counter()
    for number, mutant in enumerate(mutants):
        fails = bool(tree.sample(mutant.arch, number, seconds)["failures"])
        verdict = tree.check(mutant.arch, number)["verdict"]
        outcomes[mutant.mutation.kind, fails, verdict] += 1
        print(f"{number:4} {'fails' if fails else '-':5} {verdict:7} {mutant.arch} {mutant.file.name}:{mutant.line} {mutant.mutation.text}", flush=True)
        if sum(count for (_, failed, _), count in outcomes.items() if failed) == wanted:
            break
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to each check.")
    parser.add_argument("--programs", type=Path, required=True, help="Bazel's output folder")
    parser.add_argument("-p", dest="build", type=Path, required=True, help="the folder of a compile_commands.json, inside the tree")
    parser.add_argument("--arch", required=True, help="architectures that are proved, with commas")
    parser.add_argument("--count", type=int, default=200, help="stop when sampling has shown so many to fail")
    parser.add_argument("--sample", default="2", metavar="SECONDS", help="of native runs for each mutant")
    parser.add_argument("--seed", type=int, default=0)
    options, rest = parser.parse_known_args()
    tree, rng = Tree(options.programs, clean_root(options.build), ["-p", str(options.build.resolve()), *rest]), random.Random(options.seed)
    mutants = evenly_by_kind(list_mutants(tree, options.arch.split(","), lambda call: mutations_of(call, rng)), rng)
    with planted(mutants):
        for arch in options.arch.split(","):
            tree.require_proof(arch)
        outcomes = judge(tree, mutants, options.count, options.sample)
    for (kind, fails, verdict), count in sorted(outcomes.items()):
        print(f"{kind:17} {'sampling shows a failure' if fails else 'sampling shows none':25} {verdict:7} {count:4}")
    sys.exit(any(fails and verdict == "proved" for _, fails, verdict in outcomes))


if __name__ == "__main__":
    main()
