"""libllama and its ggml, compiled by the commands of a compile database."""
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import database

ROOT = Path(__file__).resolve().parent.parent
CORES = len(os.sched_getaffinity(0))
TARGETS = ["llama", "ggml", "ggml-base", "ggml-cpu"]


@dataclass
class Library:
    build: Path
    folder: Path

    def entries(self) -> list[database.Entry]:
        entries = [entry for entry in database.read(self.build) if any(f"/{target}.dir/" in word for word in entry.words for target in TARGETS)]
        if not entries:
            sys.exit("the compile database has no entry of CMake's target llama")
        return entries

    def object_of(self, entry: database.Entry) -> Path:
        return self.folder / f"{entry.file.parent.name}-{entry.file.name}.o"

    def compile(self, everything: bool) -> None:
        """Else only the files that are newer than their objects; headers do not count."""
        def is_due(entry: database.Entry) -> bool:
            return everything or not self.object_of(entry).exists() or self.object_of(entry).stat().st_mtime < entry.file.stat().st_mtime

        self.folder.mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(lambda entry: entry.compile(self.object_of(entry)), filter(is_due, self.entries())))

    def link(self, name: str) -> Path:
        """A program of this folder, by the tree's own compiler."""
        entry = next(entry for entry in self.entries() if entry.file.name == "llama-context.cpp")
        program = self.folder / name
        subprocess.run([entry.words[0], "-O2", "-std=c++17", f"-I{ROOT}", *[word for word in entry.words if word.startswith("-I")], ROOT / f"bench/{name}.cpp",
                        *map(self.object_of, self.entries()), "-fopenmp", "-pthread", "-ldl", "-o", program], cwd=entry.directory, check=True)
        return program
