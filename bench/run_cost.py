"""Times llama-bench with and without the runtime checks, in alternating rounds of one run."""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TOOLCHAIN = Path(sys.prefix)


@dataclass
class Round:
    tokens_per_second: float
    checking: float
    nodes: float
    first_checking: float
    first_nodes: float
    building: float
    built_nodes: float
    computing: float


def build_stopwatch(output: Path, *flags: str) -> Path:
    subprocess.run([TOOLCHAIN / "bin/clang", "-O2", "-shared", "-fPIC", "-D_GNU_SOURCE", *flags, Path(__file__).with_name("stopwatch.c"), "-o", output], check=True)
    return output


def run_round(command: list[str], preloaded: list[Path]) -> Round:
    run = subprocess.run(command, env={**os.environ, "LD_PRELOAD": ":".join(map(str, preloaded))}, capture_output=True, text=True, errors="replace")
    times = re.search(r"^stopwatch (.*)", run.stderr, re.M)
    if run.returncode or not times:
        sys.exit(f"llama-bench failed:\n{run.stderr[-2000:]}")
    return Round(json.loads(run.stdout)[0]["avg_ts"], *map(float, times[1].split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, required=True)
    parser.add_argument("--model", required=True, help="a GGUF file")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--tokens", default="64")
    parser.add_argument("--threads", default="1")
    options = parser.parse_args()
    command = [str(TOOLCHAIN / "bin/llama-bench"), "-m", options.model, "-t", options.threads, "-p", "0", "-n", options.tokens, "-r", "1", "-o", "json"]
    with tempfile.TemporaryDirectory() as folder:
        outer, inner = build_stopwatch(Path(folder) / "outer.so", "-DSP_OUTER"), build_stopwatch(Path(folder) / "inner.so")
        pairs = [(run_round(command, [outer, inner]), run_round(command, [outer, options.library, inner])) for _ in range(options.rounds)]

    def show(label: str, figure: Callable[[Round, Round], float], digits: int = 0) -> None:
        values = [figure(plain, checked) for plain, checked in pairs]
        print(f"{label}: {statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})")

    def added(plain: Round, checked: Round) -> float:
        return checked.checking - plain.checking + checked.building - plain.building

    print(f"{pairs[0][1].first_nodes:.0f} nodes a graph; medians of {options.rounds} rounds, with their ranges")
    show("ns a computed node, in all", lambda plain, checked: 1e9 * added(plain, checked) / checked.nodes)
    show("ns a node, to check the first graph", lambda plain, checked: 1e9 * (checked.first_checking - plain.first_checking) / checked.first_nodes)
    show("ns a node, to note who builds it", lambda plain, checked: 1e9 * (checked.building - plain.building) / checked.built_nodes)
    show("added time, % of computing", lambda plain, checked: 100 * added(plain, checked) / checked.computing, 2)
    show("tokens a second, checked over plain", lambda plain, checked: checked.tokens_per_second / plain.tokens_per_second, 3)


if __name__ == "__main__":
    main()
