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
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import database

ROOT = Path(__file__).resolve().parent.parent
CORES = len(os.sched_getaffinity(0))
SETTING = {"kv_unified": "true", "embeddings": "false", "pooling": "none", "flash_attn": "auto", "type_k": "f16", "type_v": "f16",
           "n_batch": "1..8192", "n_ubatch": "1..8192", "n_seq_max": "1..256", "n_ctx": 2560}
WIDER = {"n_batch": "1..81920", "n_ubatch": "1..81920", "n_seq_max": "1..2560"}
POINT = {"n_batch": 2048, "n_ubatch": 512, "n_seq_max": 5}  # as in create_contexts.cpp
LAYERS = 2


@dataclass
class Bench:
    programs: Path
    build: Path
    libraries: Path
    folder: Path
    peak_bytes: int = 0

    def options(self, setting: dict[str, Any], layers: int = LAYERS) -> list[str | Path]:
        config = self.folder / "setting.yaml"
        config.write_text(json.dumps({"version": 1, "settings": [SETTING | setting], "defaults": POINT, "models": [{"keys": {"block_count": layers}}]}))
        return ["--config", config]

    def check(self, *words: str | Path, is_warm: bool = True) -> tuple[float, dict[str, Any]]:
        start = time.perf_counter()
        with subprocess.Popen([self.programs / "cli/shapeproof", "check", "-p", self.build, "--no-baseline", "--format", "json", *words], stdout=subprocess.PIPE,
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
        seconds, report = self.check(*self.options(setting, layers))
        if report["verdict"] != "proved":
            sys.exit(f"the setting is not proved, so its time would mislead: {report['findings'] or report['undecided']}")
        return seconds

    def trace(self) -> float:
        return float(subprocess.check_output([self.programs / "bench/trace_time", "-p", self.build, *self.options({})],
                                             env=os.environ | {"SHAPEPROOF_CACHE": str(self.folder / "cache")}))

    def create(self, first_ubatch: int) -> float:
        (model,) = self.folder.glob("*.gguf")
        return float(subprocess.check_output([self.folder / "create_contexts", self.libraries, model, str(first_ubatch)]))

    def build_timer(self) -> None:
        """Uses the tree's own compiler and header folders, and the libraries that its own build made."""
        entry = next(entry for entry in database.read(self.build) if entry.file.name == "llama-context.cpp")
        subprocess.run([entry.words[0], "-O2", "-std=c++17", f"-I{ROOT}", *[word for word in entry.words if word.startswith("-I")], ROOT / "bench/create_contexts.cpp",
                        f"-L{self.libraries}", f"-Wl,-rpath,{self.libraries}", "-lllama", "-lggml", "-lggml-base", "-o", self.folder / "create_contexts"],
                       cwd=entry.directory, check=True)

    def compile_release(self) -> float:
        """The objects of libllama and of the ggml that it links."""
        entries = [entry for entry in database.read(self.build) if any(f"/{target}.dir/" in word for word in entry.words for target in ["llama", "ggml", "ggml-base", "ggml-cpu"])]
        if not entries:
            sys.exit("the compile database has no entry of CMake's target llama")
        start = time.perf_counter()
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(lambda number: entries[number].compile(self.folder / f"{number}.o"), range(len(entries))))
        return time.perf_counter() - start


def print_row(name: str, work: Callable[[], float], against: Callable[[], float], rounds: int = 1) -> None:
    pairs = [(work(), against()) for _ in range(rounds)]
    ratios = [ours / theirs for ours, theirs in pairs]
    seconds = " / ".join(f"{statistics.median(side):.4g} s" for side in zip(*pairs))
    print(f"{name:36} {statistics.median(ratios):9.2f} x  ({min(ratios):.2f} to {max(ratios):.2f})  {seconds}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True, help="Bazel's output folder")
    parser.add_argument("-p", dest="build", type=Path, required=True, help="a llama.cpp build folder with compile_commands.json")
    parser.add_argument("--libraries", type=Path, help="where libllama.so is (default: BUILD/bin)")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--arch", default="all", help="for the last row, which takes most of the time")
    parser.add_argument("--report", type=Path, help="keeps that row's JSON report")
    options = parser.parse_args()
    libraries = (options.libraries or options.build / "bin").resolve()
    if not (libraries / "libllama.so").exists():
        sys.exit(f"{libraries} has no libllama.so: build the tree's llama target first")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.programs, options.build, libraries, Path(folder))
        bench.build_timer()
        print(f"{CORES} cores", flush=True)
        release = bench.compile_release()
        cold, first = bench.check(*bench.options({}), "--save-models", folder, is_warm=False)
        print_row("cold compile and instrumentation", lambda: first["stats"]["build_seconds"], lambda: release)
        print_row("the whole first check, with audit", lambda: cold, lambda: release)
        print_row("one setting, unified", lambda: bench.prove({}), lambda: bench.create(1), options.rounds)
        print_row("one setting, not unified", lambda: bench.prove({"kv_unified": "false"}), lambda: bench.create(1), options.rounds)
        print_row("one trace", bench.trace, lambda: bench.create(POINT["n_ubatch"]), options.rounds)
        print_row("ten times wider ranges", lambda: bench.prove(WIDER), lambda: bench.prove({}), options.rounds)
        print_row("ten times the layers", lambda: bench.prove({}, 10 * LAYERS), lambda: bench.prove({}), options.rounds)
        print(f"largest process so far: {bench.peak_bytes / 2**20:.0f} MiB", flush=True)
        seconds, report = bench.check("--arch", options.arch, "--coverage")
        print_row(f"--arch {options.arch}, warm", lambda: seconds, lambda: release)
        print(f"largest process: {bench.peak_bytes / 2**20:.0f} MiB")
        if options.report:
            options.report.write_text(json.dumps(report))


if __name__ == "__main__":
    main()
