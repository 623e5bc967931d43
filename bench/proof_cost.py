"""Times the check of one unified setting of a llama.cpp tree against native context creations, in one run."""
import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNITS = ["allocating", "no_alloc"]
SETTING = {"kv_unified": "true", "embeddings": "true", "pooling": "mean", "flash_attn": "off", "type_k": "f16", "type_v": "f16"}


@dataclass
class Check:
    verdict: str
    regions: int
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def build_timer(build: Path, libraries: Path, output: Path) -> None:
    """Uses the tree's own compiler and header folders, and the libraries that its own build made."""
    entries = json.loads((build / "compile_commands.json").read_text())
    entry = next(entry for entry in entries if entry["file"].endswith("src/llama-context.cpp"))
    words = entry.get("arguments") or shlex.split(entry["command"])
    subprocess.run([words[0], "-O2", "-std=c++17", f"-I{ROOT}", *[word for word in words if word.startswith("-I")], ROOT / "bench/create_contexts.cpp", f"-L{libraries}",
                    f"-Wl,-rpath,{libraries}", "-lllama", "-lggml", "-lggml-base", "-o", output], cwd=entry["directory"], check=True)


def family_bytes(process: int) -> int:
    """The proportional set sizes of a process and all its descendants, so that shared pages count once."""
    try:
        rollup = Path(f"/proc/{process}/smaps_rollup").read_text().split()
        children = [int(child) for path in Path(f"/proc/{process}/task").glob("*/children") for child in path.read_text().split()]
        return 1024 * int(rollup[rollup.index("Pss:") + 1]) + sum(map(family_bytes, children))
    except (OSError, ValueError):  # it has just ended
        return 0


def busy_seconds() -> float:
    """Of the whole machine: a process that is killed takes its children's times with it."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def run_check(shapeproof: Path, build: Path, folder: Path, watch_memory: bool = False) -> Check:
    config = folder / "setting.yaml"
    config.write_text(json.dumps({"version": 1, "settings": [SETTING]}))
    command = [str(shapeproof), "check", "-p", str(build), "--config", str(config), "--save-models", str(folder), "--format", "json"]
    sizes = [0]
    start, busy = time.perf_counter(), busy_seconds()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        def watch() -> None:
            while watch_memory and process.returncode is None:
                sizes.append(family_bytes(process.pid))
                time.sleep(0.005)

        threading.Thread(target=watch, daemon=True).start()
        report = json.loads(process.communicate()[0])
    if report["verdict"] == "error" or report["undecided"]:
        sys.exit(f"the check did not cover the ranges: {report['error'] or report['undecided']}")
    return Check(report["verdict"], report["stats"]["regions"], time.perf_counter() - start, busy_seconds() - busy, max(sizes))


def print_ratios(label: str, ratios: list[float]) -> None:
    print(f"  the check's {label} time: {statistics.median(ratios):.0f} creations ({min(ratios):.0f} to {max(ratios):.0f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapeproof", type=Path, required=True)
    parser.add_argument("-p", dest="build", type=Path, required=True, help="a llama.cpp build folder with compile_commands.json")
    parser.add_argument("--libraries", type=Path, help="where libllama.so is (default: BUILD/bin)")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    libraries = (options.libraries or options.build / "bin").resolve()
    if not (libraries / "libllama.so").exists():
        sys.exit(f"{libraries} has no libllama.so: build the tree's llama target first")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timer = folder / "create_contexts"
        build_timer(options.build, libraries, timer)
        run_check(options.shapeproof, options.build, folder)  # fills the cache, and writes the model
        (model,) = folder.glob("*.gguf")
        rounds = [({kind: float(subprocess.check_output([timer, libraries, kind, model])) for kind in UNITS},
                   run_check(options.shapeproof, options.build, folder)) for _ in range(options.rounds)]
        watched = run_check(options.shapeproof, options.build, folder, watch_memory=True)
    print(f"verdict: {watched.verdict}, {watched.regions} regions, {len(os.sched_getaffinity(0))} cores")
    for kind in UNITS:
        print(f"one native context creation, {kind}: {statistics.median(units[kind] for units, _ in rounds) * 1000:.2f} ms")
        print_ratios("elapsed", [check.wall_seconds / units[kind] for units, check in rounds])
        print_ratios("processor", [check.cpu_seconds / units[kind] for units, check in rounds])
    print(f"peak memory of all its processes: {watched.peak_bytes / 2**20:.0f} MiB")


if __name__ == "__main__":
    main()
