"""Plants wrong strides, offsets and permutations in a llama.cpp tree, and counts how many of the silent ones are found.

A mutant is silent if the real library runs to its end with other logits, and no view leaves its parent.
It edits the tree, which must be a clean git checkout, and puts it back as it was.
"""
import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from array import array
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from library import CORES, Library
from mutants import Mutant, Tree, clean_root, list_mutants, planted
from mutations import VARIABLE, layout_mutations_of

# Like the runs of logits.cpp, and far narrower than the default check.
COMMON = {"kv_unified": "false", "embeddings": "false", "pooling": "none", "flash_attn": "off", "type_k": "f16", "type_v": "f16", "experts": "true",
          "n_batch": 2048, "n_ctx": 4096, "n_seq_max": 3}
SETTINGS = [COMMON | {"n_ubatch": "48..60"},
            COMMON | {"stage": "decode", "history": "resumed", "n_ubatch": 512, "n_tokens": "2..12", "n_seqs": 2, "first_seq": "0..1", "n_past": "1..200", "n_outputs": "1..12"}]
TOLERANCE = 1e-3
CANDIDATES_EACH = 4


@dataclass
class Judge:
    tree: Tree
    program: Path
    models: Path

    def logits(self, arch: str, number: int) -> array[float] | None:
        (model,) = self.models.glob(f"{arch}-f16-*.gguf")
        done = subprocess.run([self.program, model], env=os.environ | {VARIABLE: str(number), "GGML_NO_BACKTRACE": "1"}, capture_output=True, check=False)
        return None if done.returncode else array("f", done.stdout)

    def outcome(self, mutant: Mutant, number: int, right: array[float]) -> str | None:
        """None unless it is silent."""
        logits = self.logits(mutant.arch, number)
        if logits is None or all(abs(a - b) < TOLERANCE for a, b in zip(logits, right)):
            return None
        report = self.tree.check(mutant.arch, number)
        rules = sorted({finding["rule"] for finding in report["findings"]})
        if "view-bounds" in rules:
            return None
        print(f"{number:4} {report['verdict']:7} {','.join(rules):24} {mutant.arch} {mutant.file.name}:{mutant.line} {mutant.mutation.text}", flush=True)
        return str(report["verdict"])


def count(judge: Judge, mutants: list[Mutant], wanted: int) -> Counter[tuple[str, str]]:
    right = {}
    for arch in sorted({mutant.arch for mutant in mutants}):
        judge.tree.require_proof(arch, "--save-models", str(judge.models))
        logits = judge.logits(arch, -1)
        if logits is None or not all(abs(a - b) < TOLERANCE for a, b in zip(logits, judge.logits(arch, -1) or [])):
            sys.exit(f"{arch} gives no steady logits even with no mutation")
        right[arch] = logits
    outcomes: Counter[tuple[str, str]] = Counter()
    with ThreadPoolExecutor(CORES) as pool:
        for mutant, outcome in zip(mutants, pool.map(lambda number: judge.outcome(mutants[number], number, right[mutants[number].arch]), range(len(mutants)))):
            outcomes.update([(mutant.mutation.kind, outcome)] if outcome else [])
            if outcomes.total() == wanted:
                pool.shutdown(cancel_futures=True)
                break
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="Bazel's output folder")
    parser.add_argument("-p", dest="build", type=Path, required=True, help="the folder of a compile_commands.json, inside the tree")
    parser.add_argument("--arch", required=True, help="architectures that are proved, with commas")
    parser.add_argument("--objects", type=Path, help="keeps those of the native build")
    parser.add_argument("--count", type=int, default=300, help="stop after so many silent ones")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "settings.yaml")
        config.write_text(json.dumps({"version": 1, "settings": SETTINGS}))
        tree = Tree(options.programs, clean_root(options.build), ["-p", str(options.build.resolve()), "--config", str(config)])
        mutants = list_mutants(tree, options.arch.split(","), layout_mutations_of)
        random.Random(options.seed).shuffle(mutants)
        mutants = mutants[:CANDIDATES_EACH * options.count]  # each one slows the compiler
        library = Library(options.build, options.objects or Path(folder, "objects"))
        with planted(mutants):
            library.compile(everything=False)
            outcomes = count(Judge(tree, library.link("logits"), Path(folder, "models")), mutants, options.count)
    for (kind, verdict), number in sorted(outcomes.items()):
        print(f"{kind:12} {verdict:7} {number:4}")


if __name__ == "__main__":
    main()
