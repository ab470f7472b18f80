"""What a document's reader hands to the formula reader: tokens that remember where they stood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from olsproof.language.derivation import Heading, Position, Problem, Prose


class Token(NamedTuple):
    """A command with its backslash, one other character, or " " for a run of white space.

    `start` and `end` are offsets into the formula's text. The tokens from a macro's body span its
    whole call; those from its arguments keep their own place.
    """

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Formula:
    """A piece of the author's LaTeX. Its tokens have macros expanded and no comments or Unicode."""

    text: str
    tokens: tuple[Token, ...]
    locate: Callable[[int], Position]  # an offset in `text`, in the author's file
    expand: Callable[[str], tuple[Token, ...]]  # other text, under the macros in force here
    problem: Problem | None = None  # why there are no tokens


@dataclass(frozen=True)
class DisplayMath:
    """A display's content, without its outermost delimiters or environment."""

    formula: Formula
    label: str | None = None  # given outside the maths, as Quarto and MyST do


@dataclass(frozen=True)
class InlineMath:
    formula: Formula


@dataclass(frozen=True)
class Directive:
    """One olsproof statement: its first word, and the rest. `use` has been followed already."""

    position: Position
    keyword: str
    formula: Formula
    imported: bool = False  # it comes from `use`, so the document may override it


Item = DisplayMath | InlineMath | Directive | Heading | Prose | Problem


@dataclass(frozen=True)
class Source:
    name: str
    path: str
    items: tuple[Item, ...]
    files: tuple[str, ...] = ()
