"""A derivation as it was read: its text, statements and steps, each with its place in the source.

Every message in olsproof is plain prose, with formulas as LaTeX between dollar signs and literal
source text between backticks.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from olsproof.language.nodes import Node
    from olsproof.language.relations import Relation


@dataclass(frozen=True, slots=True)
class Position:
    """Lines count from 1, and columns from 0. In a notebook they count within a cell, from 1."""

    path: str
    line: int
    column: int = 0
    cell: int | None = None

    def __str__(self) -> str:
        cell = "" if self.cell is None else f":cell {self.cell}"
        return f"{self.path}{cell}:{self.line}"


@dataclass(frozen=True)
class Problem:
    """Why something could not be read, and what to do about it."""

    position: Position
    message: str
    undeclared: tuple[str, ...] = ()  # the symbols, in LaTeX, if that is the cause


class InputError(Exception):
    """Bad input, to be shown as one message."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem.position}: {self.problem.message}"


@dataclass(frozen=True)
class Side:
    """One side of a step in the author's own text, macros unexpanded, and where it stands."""

    text: str
    start: Position
    end: Position


class Role(StrEnum):
    CLAIM = "claim"
    ANTECEDENT = "antecedent"  # left of an arrow: a claim if it holds by itself, else a premise
    PREMISE = "premise"  # marked with an exclamation mark
    STATEMENT = "statement"  # a displayed declaration, assumption or definition
    SKIPPED = "skipped"


@dataclass(frozen=True, eq=False)
class Step:
    """One relation sign with its two sides, or a part of a display that could not be read."""

    position: Position  # of the sign
    latex: str  # as written, with the left side of a continued row filled in
    relation: Relation | None  # None if there is a `problem`, and for some statements
    assumptions: tuple[Relation, ...] = ()  # one tuple, shared by the steps that it governs
    role: Role = Role.CLAIM
    premises: tuple[Relation, ...] = ()  # marked premises above it in its display
    antecedents: tuple[Relation, ...] = ()  # what stands left of the arrow that leads to it
    reversible: bool = False  # that arrow points both ways
    conjuncts: tuple[Relation, ...] = ()  # the other relations on its side of that arrow
    continues: bool = False  # its left side comes from the step before, and is not written again
    remark: str = ""  # the author's reason, as a message
    problem: Problem | None = None
    doubt: str = ""  # a message on what was left unread or guessed: a fault is then not certain
    notes: tuple[str, ...] = ()  # how something was read, where that could surprise
    sides: tuple[Side, Side] | None = None
    # Reads other text for the left and the right side, with this step's names and macros.
    reread: Callable[[str, str], Relation | None] | None = field(default=None, repr=False)

    @property
    def lhs(self) -> Node | None:
        return None if self.relation is None else self.relation.lhs

    @property
    def rhs(self) -> Node | None:
        return None if self.relation is None else self.relation.rhs


@dataclass(frozen=True)
class Statement:
    """A `let`, `random`, `assume` or `define`."""

    position: Position
    keyword: str
    latex: str  # after the keyword, macros expanded
    relations: tuple[Relation, ...] = ()  # what it assumes; for a definition, name = body
    displayed: bool = False  # it is also a step of a display
    implicit: bool = False  # a displayed equation that defines a new name, with no `define`


@dataclass(frozen=True)
class Display:
    position: Position
    steps: tuple[Step, ...]
    expect: str | None = None  # "refuted" or "invalid"
    label: str | None = None


@dataclass(frozen=True)
class Heading:
    position: Position
    level: int
    text: str  # inline Markdown


@dataclass(frozen=True)
class Prose:
    """A stretch of running text: Markdown, with inline formulas between dollar signs."""

    position: Position
    text: str


Block = Heading | Prose | Statement | Display


@dataclass(frozen=True, eq=False)
class Derivation:
    name: str
    path: str
    blocks: tuple[Block, ...]  # in reading order; statements from `use` included
    errors: tuple[Problem, ...] = ()  # an unreadable file, or statements that were not understood
    inline_formulas: int = 0
    files: tuple[str, ...] = ()  # every file that was read for it

    @property
    def title(self) -> str:
        return next((block.text for block in self.blocks if isinstance(block, Heading)), self.name)

    @property
    def displays(self) -> tuple[Display, ...]:
        return tuple(block for block in self.blocks if isinstance(block, Display))

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(block for block in self.blocks if isinstance(block, Statement))

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for display in self.displays for step in display.steps)

    def __repr__(self) -> str:
        return f"<Derivation {self.name}: {len(self.steps)} steps>"

    def _repr_html_(self) -> str:
        from olsproof.api import as_html

        return as_html(self)
