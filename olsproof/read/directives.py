"""Blocks of olsproof statements, and what is left of a document when another one uses it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read.definitions import without_definitions
from olsproof.read.macros import Macros
from olsproof.read.passage import Passage
from olsproof.read.source import Directive, DisplayMath, Item

STATEMENTS = ("let", "random", "assume", "define")
KEYWORDS = (*STATEMENTS, "rename", "use", "skip", "expect", "begin", "end")

# `#1` is a macro's parameter. Dollar signs are a habit, and add nothing to a statement.
_IGNORED = re.compile(r"(?<!\\)%.*|(?<!\S)#(?![1-9#]).*|(?<!\\)\$")
_LINE = re.compile(r"(?=\S)([A-Za-z]+|\S+)[^\S\n]*(.*)")


class Purpose(Enum):
    TEXT = auto()  # the file is part of the document
    STATEMENTS = auto()  # it is named by `use`
    PACKAGE = auto()  # it holds macros, and may well not be among the user's files


@dataclass(frozen=True)
class Include:
    """A scanner's request to read another file before it goes on."""

    position: Position
    name: str
    purpose: Purpose
    suffix: str = ""  # that the name may have left out


def directives(block: Passage, macros: Macros) -> Iterator[Item | Include]:
    """The statements of a block, one a line. It may also define macros."""
    try:
        block = without_definitions(block.masked(_IGNORED), macros)
    except InputError as error:
        yield error.problem
        return
    for line in _LINE.finditer(block.text):
        position, keyword, rest = block.position(line.start()), line[1], line[2].rstrip()
        if keyword == "use":
            for name in rest.split(","):
                yield Include(position, name.strip().strip("\"'`"), Purpose.STATEMENTS)
        else:
            formula = macros.formula(block.part(line.start(2), line.start(2) + len(rest)))
            yield Directive(position, keyword, formula)


def imported(items: Iterable[Item]) -> list[Item]:
    """The statements still in force after these items, and the problems met on the way."""
    scopes: list[list[Item]] = [[]]
    problems: list[Item] = []
    announced: Directive | None = None
    for item in items:
        if isinstance(item, Problem):
            problems.append(item)
        elif isinstance(item, DisplayMath) and announced:
            scopes[-1] += announced, item
            announced = None
        elif not isinstance(item, Directive) or item.keyword in ("skip", "expect"):
            continue
        elif item.keyword == "begin":
            scopes.append([])
        elif item.keyword == "end":
            scopes = scopes[:-1] or scopes
        elif item.keyword in STATEMENTS and not item.formula.text:
            announced = replace(item, imported=True)
        else:
            scopes[-1].append(replace(item, imported=True))
    return [*problems, *(item for scope in scopes for item in scope)]
