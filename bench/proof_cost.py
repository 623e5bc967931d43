"""Prints the cost of proofs on a llama.cpp tree, each as a ratio to native work of the same run."""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from library import CORES, Library

SETTING = {"kv_unified": "true", "embeddings": "false", "pooling": "none", "flash_attn": "auto", "type_k": "f16", "type_v": "f16",
           "n_batch": "1..8192", "n_ubatch": "1..8192", "n_seq_max": "1..256", "n_ctx": 2560}
WIDER = {"n_batch": "1..81920", "n_ubatch": "1..81920", "n_seq_max": "1..2560"}
POINT = {"n_batch": 2048, "n_ubatch": 512, "n_seq_max": 5}  # as in create_contexts.cpp
LAYERS = 2


@dataclass
class Bench:
    programs: Path
    build: Path
    timer: Path
    folder: Path
    peak_bytes: int = 0

    def options(self, setting: dict[str, Any], layers: int = LAYERS) -> list[str | Path]:
        config = self.folder / "setting.yaml"
        config.write_text(json.dumps({"version": 1, "settings": [SETTING | setting], "defaults": POINT, "models": [{"keys": {"block_count": layers}}]}))
        return ["--config", config]

    def check(self, *words: str | Path, is_warm: bool = True) -> tuple[float, dict[str, Any]]:
        start = time.perf_counter()
        with subprocess.Popen([self.programs / "cli/shapeproof", "check", "-p", self.build, "--format", "json", *words], stdout=subprocess.PIPE,
                              env=os.environ | {"SHAPEPROOF_CACHE": str(self.folder / "cache")}) as process:
            assert process.stdout
            report = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
        if report["error"]:
            sys.exit(report["error"])
        if is_warm:  # else the largest process is a compiler
            self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)
        return time.perf_counter() - start, report

    def prove(self, setting: dict[str, Any], layers: int = LAYERS) -> float:
        """The tree's own faults are accepted first, as its maintainers would have done."""
        options = [*self.options(setting, layers), "--baseline", self.folder / "baseline.json"]
        self.check(*options, "--write-baseline")
        seconds, report = self.check(*options)
        if report["verdict"] not in ["proved", "passed"] or report["accepted_undecided"]:
            sys.exit(f"the setting is not decided, so its time would mislead: {report['undecided'] or report['accepted_undecided']}")
        return seconds

    def trace(self) -> float:
        return float(subprocess.check_output([self.programs / "bench/trace_time", "-p", self.build, *self.options({})],
                                             env=os.environ | {"SHAPEPROOF_CACHE": str(self.folder / "cache")}))

    def create(self, first_ubatch: int) -> float:
        (model,) = self.folder.glob("*.gguf")
        return float(subprocess.check_output([self.timer, model, str(first_ubatch)]))


def print_row(name: str, work: Callable[[], float], against: Callable[[], float], rounds: int = 1) -> None:
    pairs = [(work(), against()) for _ in range(rounds)]
    ratios = [ours / theirs for ours, theirs in pairs]
    seconds = " / ".join(f"{statistics.median(side):.4g} s" for side in zip(*pairs))
    print(f"{name:36} {statistics.median(ratios):9.2f} x  ({min(ratios):.2f} to {max(ratios):.2f})  {seconds}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="Bazel's output folder")
    parser.add_argument("-p", dest="build", type=Path, required=True, help="a llama.cpp build folder with compile_commands.json")
    parser.add_argument("--objects", type=Path, help="keeps those of the release build")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--arch", default="all", help="for the last row, which takes most of the time")
    parser.add_argument("--config", type=Path, help="for that row")
    parser.add_argument("--report", type=Path, help="keeps that row's JSON report")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        library, start = Library(options.build, options.objects or Path(folder, "objects")), time.perf_counter()
        library.compile(everything=True)
        release = time.perf_counter() - start
        bench = Bench(options.programs, options.build, library.link("create_contexts"), Path(folder))
        print(f"{CORES} cores", flush=True)
        cold, _ = bench.check("--no-baseline", is_warm=False)
        print_row("the first check of one architecture", lambda: cold, lambda: release)
        bench.check(*bench.options({}), "--save-models", folder, is_warm=False)
        print_row("one setting, unified", lambda: bench.prove({}), lambda: bench.create(1), options.rounds)
        print_row("one setting, not unified", lambda: bench.prove({"kv_unified": "false"}), lambda: bench.create(1), options.rounds)
        print_row("one trace", bench.trace, lambda: bench.create(POINT["n_ubatch"]), options.rounds)
        print_row("ten times wider ranges", lambda: bench.prove(WIDER), lambda: bench.prove({}), options.rounds)
        print_row("ten times the layers", lambda: bench.prove({}, 10 * LAYERS), lambda: bench.prove({}), options.rounds)
        print(f"largest process: {bench.peak_bytes / 2**20:.0f} MiB", flush=True)
        seconds, report = bench.check("--arch", options.arch, "--coverage", "--no-baseline", *(["--config", options.config] if options.config else []), is_warm=False)
        print_row(f"--arch {options.arch}, without compiling", lambda: seconds - report["stats"]["build_seconds"], lambda: release)
        if options.report:
            options.report.write_text(json.dumps(report))


if __name__ == "__main__":
    main()
