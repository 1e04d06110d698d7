"""Reads src/abi/routines.txt."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Argument:
    name: str
    kind: str


@dataclass(frozen=True)
class Routine:
    """One routine in one precision."""

    name: str
    precision: str
    section: str
    result: str
    function: str
    arguments: tuple[Argument, ...]
    flops: str
    flags: frozenset[str]

    @property
    def is_complex(self) -> bool:
        return self.precision in "cz"

    @property
    def real(self) -> str:
        return "float" if self.precision in "sc" else "double"

    @property
    def scalar(self) -> str:
        return f"Complex<{self.real}>" if self.is_complex else self.real


def names_of(patterns: str) -> list[tuple[str, str]]:
    """Each with its precision."""
    return [
        (pattern.replace("?", letter).replace("%", {"c": "sc", "z": "dz"}.get(letter, letter)), letter)
        for pattern, _, precisions in (word.partition(":") for word in patterns.split())
        for letter in precisions or "sdcz"
    ]


def arguments_of(words: str, precision: str, kinds: dict[str, str]) -> tuple[Argument, ...]:
    found = []
    for choices in words.split():
        word = choices.split("/")[-1 if precision in "cz" else 0]
        name, _, kind = word.partition(":")
        found.append(Argument(name, kind or kinds[name]))
    return tuple(found)


def expand(row: str, section: str, kinds: dict[str, str]) -> list[Routine]:
    names, result, function, words, flops, *flags = (cell.strip() for cell in row.split("|"))
    options = frozenset("".join(flags).split())
    return [
        Routine(name, letter, section, result, function, arguments_of(words, letter, kinds), flops, options)
        for name, letter in names_of(names)
    ]


def read_names(path: Path) -> list[str]:
    return [name for name, _ in names_of(re.sub("#.*", "", path.read_text()))]


def read(path: Path) -> list[Routine]:
    routines: list[Routine] = []
    kinds: dict[str, str] = {}
    section = ""
    for line in re.sub(r"\n +", " ", path.read_text()).splitlines():
        if not line or line.startswith("#"):
            continue
        if line.startswith("["):
            section = line.strip("[]")
        elif "|" in line:
            routines += expand(line, section, kinds)
        else:
            kind, names = line.split(" = ")
            kinds.update(dict.fromkeys(names.split(), kind))
    return routines
