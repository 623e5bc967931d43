"""Answers an SMT-LIB script with cvc5. As a program, it prints how often it got each answer for a file."""
import collections
import sys
from pathlib import Path

import cvc5


def answers(script: str, milliseconds: int = 60_000) -> list[str]:
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("incremental", "true")
    solver.setOption("tlimit-per", str(milliseconds))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "certificate")
    said = []
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager()).split()[:1]
    return said


if __name__ == "__main__":
    print(dict(collections.Counter(answers(Path(sys.argv[1]).read_text()))))
