"""Small faults for the calls of ggml in a C++ file. All go into one text, and a variable chooses among them at run time."""
import itertools
import random
import re
from dataclasses import dataclass

VARIABLE = "CHOSEN_MUTANT"
PRELUDE = f"""#include <cstdlib>
#ifndef IS_MUTANT
static const int chosen_mutant = std::atoi(std::getenv("{VARIABLE}"));
#define IS_MUTANT(number) (chosen_mutant == (number))
#endif
#line 1
"""
ROUNDING = "GGML_PAD"


@dataclass(frozen=True)
class Call:
    start: int
    end: int
    callee: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Mutation:
    call: Call
    kind: str
    text: str


def call_at(text: str, start: int) -> Call:
    opening = text.index("(", start)
    depth, commas = 0, [opening]
    for token in re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|[(){},]').finditer(text, opening):
        depth += (token[0] in "({") - (token[0] in ")}")
        if not depth or (depth == 1 and token[0] == ","):
            commas.append(token.start())
        if not depth:
            break
    arguments = (" ".join(re.sub(r"//.*|/\*[\s\S]*?\*/", "", text[a + 1:b]).split()) for a, b in zip(commas, commas[1:]))
    return Call(start, commas[-1] + 1, text[start:opening].strip(), tuple(arguments))


def changed(call: Call, kind: str, changes: dict[int, str]) -> Mutation:
    return Mutation(call, kind, f"{call.callee}({', '.join(changes.get(i, word) for i, word in enumerate(call.arguments))})")


def mutations_of(call: Call, rng: random.Random) -> list[Mutation]:
    """One of each kind that applies."""
    words = call.arguments
    shaped = re.fullmatch(r"ggml_(view|reshape|cont|new_tensor|repeat)_([1-4])d", call.callee)
    axes = range(2, 2 + int(shaped[2])) if shaped else range(2, 6) if call.callee == "ggml_permute" else range(0)
    found = []
    if len(axes) > 1:
        a, b = rng.sample(axes, 2)
        found.append(changed(call, "swapped axes", {a: words[b], b: words[a]}))
    if shaped:
        axis = rng.choice(axes)
        found.append(changed(call, "off by one", {axis: f"({words[axis]}) {rng.choice('+-')} 1"}))
    if shaped and shaped[1] == "view":
        at = rng.randrange(axes.stop, len(words))
        others = [f"2 * ({words[at]})", f"({words[at]}) / 2", *(f"({words[1]})->nb[{axis}]" for axis in range(4))]
        found.append(changed(call, "wrong stride", {at: rng.choice(others)}))
    if call.callee == "ggml_cont":
        found.append(Mutation(call, "dropped cont", f"({words[1]})"))
    if call.callee == "ggml_transpose":
        found.append(Mutation(call, "swapped axes", f"({words[1]})"))
    if call.callee == ROUNDING:
        found.append(Mutation(call, "dropped rounding", f"({words[0]})"))
    original = "".join(changed(call, "", {}).text.split())
    return [mutation for mutation in found if "".join(mutation.text.split()) != original]


def layout_mutations_of(call: Call) -> list[Mutation]:
    """All those that change a stride, an offset or a permutation, and no extent."""
    words = call.arguments
    changes: list[tuple[str, dict[int, str]]] = []
    if call.callee == "ggml_permute":
        changes += [("permutation", {a: words[b], b: words[a]}) for a, b in itertools.combinations(range(2, 6), 2)]
    if view := re.fullmatch(r"ggml_view_([1-4])d", call.callee):
        strides, offset = range(2 + int(view[1]), len(words) - 1), len(words) - 1
        own = [f"({words[1]})->nb[{axis}]" for axis in range(4)]
        changes += [("stride", {at: other}) for at in strides for other in [f"2 * ({words[at]})", f"({words[at]}) / 2", *own]]
        changes += [("stride", {a: words[b], b: words[a]}) for a, b in itertools.combinations(strides, 2)]
        changes += [("offset", {offset: other}) for other in ["0", f"2 * ({words[offset]})", f"({words[offset]}) / 2", f"({words[offset]}) / {own[0]}",
                                                              f"({words[offset]}) + {own[0]}", f"({words[offset]}) + {own[1]}"]]
    return [changed(call, kind, change) for kind, change in changes]


def with_switches(text: str, numbered: dict[int, Mutation]) -> str:
    """Every line keeps its number."""
    insertions = []
    for number, mutation in numbered.items():
        insertions += [(mutation.call.start, f"(IS_MUTANT({number}) ? {mutation.text} : "), (mutation.call.end, ")")]
    for at, more in sorted(insertions, reverse=True):
        text = text[:at] + more + text[at:]
    return PRELUDE + text
