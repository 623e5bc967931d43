"""The entries of a compile database."""
import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Entry:
    directory: Path
    file: Path
    words: list[str]

    def compile(self, output: Path) -> None:
        at = self.words.index("-o") + 1
        subprocess.run([*self.words[:at], output, *self.words[at + 1:]], cwd=self.directory, check=True, stderr=subprocess.DEVNULL)


def read(build: Path) -> list[Entry]:
    return [Entry(Path(entry["directory"]), Path(entry["directory"], entry["file"]).resolve(), entry.get("arguments") or shlex.split(entry["command"]))
            for entry in json.loads((build / "compile_commands.json").read_text())]
