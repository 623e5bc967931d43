"""Compares the answers of --args with what a real llama-server does with the same command lines."""
import argparse
import http.client
import json
import os
import random
import shlex
import socket
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

# The real server gets the saved model and a socket of its own instead.
REPLACED = {"-m", "--model", "-hf", "--mmproj", "--host", "--port", "--api-key"}
EDGES = {"-c": [1, 2, 255, 256, 257, 512, 1000, 2048], "-b": [1, 2, 3, 31, 32, 64, 100, 512], "-ub": [1, 2, 3, 7, 32, 33, 64, 2048],
         "-np": [0, 1, 2, 3, 5, 8], "-fa": ["on", "off"], "-ctk": ["q8_0", "q4_0", "bf16", "f32"], "-ctv": ["q8_0", "q4_0", "f32"],
         "--pooling": ["none", "mean", "cls", "last", "rank"], "--cache-reuse": [1, 256], "--keep": [-1, 1, 300],
         "--attention": ["causal", "non-causal"], "--spec-type": ["ngram-simple", "ngram-mod"], "--cache-ram": [0], "-ctxcp": [0, 1]}
SIZES = ["-c", "-b", "-ub", "-np"]
SWITCHES = ["-kvu", "-no-kvu", "--embeddings", "--rerank", "--swa-full", "--context-shift", "--no-warmup", "-bs", "-nocb", "-nkvo"]


class Connection(http.client.HTTPConnection):
    def __init__(self, path: Path) -> None:
        super().__init__("localhost", timeout=60)
        self.path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(str(self.path))


def ask(path: Path, route: str, body: dict[str, Any] | None = None) -> Any:
    """The answer, or None if there is none or it is an error."""
    try:
        connection = Connection(path)
        connection.request("POST" if body else "GET", route, body and json.dumps(body))
        response = connection.getresponse()
        return json.loads(response.read()) if response.status == 200 else None
    except (OSError, ValueError, http.client.HTTPException):
        return None


def exercise(path: Path, chance: random.Random) -> None:
    properties = ask(path, "/props")
    n_ctx, n_slots = properties["default_generation_settings"]["n_ctx"], properties["total_slots"]

    def prompt(length: int) -> list[int]:
        return [chance.randrange(3, 300) for _ in range(max(1, min(length, n_ctx - 3)))]

    def complete(tokens: list[int], **more: int) -> Any:
        return ask(path, "/completion", {"prompt": tokens, "n_predict": 6, "ignore_eos": True, **more})

    first = prompt(40)
    complete(first, id_slot=0)
    complete(first[:5] + first[11:], id_slot=0, n_cache_reuse=2)
    complete([0] * min(150, n_ctx // 2), n_predict=70, temperature=0)
    with ThreadPoolExecutor(8) as pool:
        for _ in range(3):
            slots = chance.sample(range(n_slots), chance.randint(1, min(n_slots, 8)))
            list(pool.map(lambda slot, tokens: complete(tokens, id_slot=slot), slots, [prompt(chance.choice([1, 2, 9, 70])) for _ in slots]))
    complete(prompt(4), n_cmpl=2)
    for lengths in [[1], [2, 7, 3], [30, 31], [500, 400]]:
        ask(path, "/embedding", {"input": [prompt(length) for length in lengths]})
    ask(path, "/rerank", {"query": "what", "documents": ["this", "or that", "x"]})
    complete(prompt(2200))


def serve(server: Path, model: Path, line: str, chance: random.Random) -> tuple[str, str]:
    """Whether it serves, refuses or dies, and its last words."""
    words = shlex.split(line.replace("\\\n", " "))
    start = next((i for i, word in enumerate(words) if word.startswith("-")), len(words))
    variables = dict(word.split("=", 1) for word in words[:start] if "=" in word)
    flags = [word for i, word in enumerate(words[start:], start) if word not in REPLACED and words[i - 1] not in REPLACED]
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "log"), "w+", errors="replace") as log:
        path = Path(folder, "server.sock")
        # A synthetic model's own context is two million tokens.
        size = [] if "LLAMA_ARG_CTX_SIZE" in variables else ["-c", "8192"]
        process = subprocess.Popen([server, "--offline", "-m", model, "--host", path, *size, *flags, "-t", "1"], stdout=log, stderr=log,
                                   env={**os.environ, **variables, "GGML_NO_BACKTRACE": "1", "LLAMA_CACHE": folder}, cwd=folder)
        while process.poll() is None and not ask(path, "/health"):
            time.sleep(0.02)
        if process.poll() is None:
            exercise(path, chance)
        if not ask(path, "/health"):
            process.wait(60)
        status = process.poll()
        process.kill()
        process.wait()
        log.seek(0)
        return "serves" if status is None else "dies" if status < 0 else "refuses", log.read().strip().split("\n")[-1][-160:]


def seeded_line(chance: random.Random) -> str:
    flags = [f"{flag} {chance.choice(values)}" for flag, values in EDGES.items()
             if chance.random() < (1 if flag == "-c" else 0.6 if flag in SIZES else 0.13)]
    return " ".join(flags + [switch for switch in SWITCHES if chance.random() < 0.15])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True)
    parser.add_argument("-p", dest="build", required=True)
    parser.add_argument("--server", type=Path, required=True, help="a llama-server that was built from the same tree")
    parser.add_argument("--arch", default="llama", help="a list, taken in turn")
    parser.add_argument("--lines", type=Path, help="a JSON list of command lines, instead of seeded ones")
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 200], metavar=("FIRST", "END"))
    options = parser.parse_args()
    architectures = options.arch.split(",")
    lines = json.loads(options.lines.read_text()) if options.lines else [seeded_line(random.Random(seed)) for seed in range(*options.seeds)]
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as models:
        def check(arch: str, line: str) -> subprocess.CompletedProcess[str]:
            return subprocess.run([options.programs / "cli/shapeproof", "check", "-p", options.build, "--arch", arch, "--args", line, "--backend", "cpu",
                                   "--save-models", models, "--no-baseline", "--timeout", "20", "--format", "json"], capture_output=True, text=True)

        for i, line in enumerate(lines):
            arch, chance = architectures[i % len(architectures)], random.Random(line)
            checked = check(arch, line)
            if not any(Path(models).glob(f"{arch}-*-main.gguf")):
                check(arch, "-c 256")
            model = next(Path(models).glob(f"{arch}-*-main.gguf"))
            report = json.loads(checked.stdout or "{}")
            verdict, findings = report.get("verdict", "error"), report.get("findings", [])
            outcome, words = serve(options.server, model, line, chance)
            tally[f"{verdict}, and the server {outcome}"] += 1
            if (verdict, outcome) not in [("proved", "serves"), ("error", "refuses")]:
                said = [f"{found['file']}:{found['line']}" for found in findings + report.get("undecided", [])] or checked.stderr[-160:]
                print(f"{verdict}/{outcome}: {arch} {line}\n    {said}\n    {words}", flush=True)
            for advice in {found.get("works_with_command") for found in findings} - {None}:
                if "..." not in advice:  # a hidden value
                    outcome, words = serve(options.server, model, advice, chance)
                    tally[f"advised, and the server {outcome}"] += 1
                    if outcome != "serves":
                        print(f"advised/{outcome}: {arch} {advice}\n    {words}", flush=True)
    for name, count in sorted(tally.items()):
        print(f"{count:4} {name}")


if __name__ == "__main__":
    main()
