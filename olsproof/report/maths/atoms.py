"""Parse a formula into atoms with arguments and scripts, as TeX sees it: form, but no meaning."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from olsproof.report.maths import symbols as sy

MAX_DEPTH = 60

_TOKEN = re.compile(r"\\operatorname\*|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_SIZE = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
_ARITY = dict.fromkeys([*sy.ACCENTS, *sy.FONTS, *sy.OPERATOR_NAMES, *sy.BRACES, r"\sqrt"], 1)
_ARITY |= dict.fromkeys([*sy.FRACTIONS, *sy.STACKS, r"\binom"], 2)
_SYNONYMS = {r"\bm": r"\boldsymbol", r"\symbf": r"\boldsymbol", r"\mathscr": r"\mathcal"}
_IGNORED = {r"\limits", r"\nolimits", r"\displaystyle", r"\textstyle", r"\nonumber", r"\notag"}
_ENDS = {"", "}", "&", r"\\", r"\end"}


class MalformedError(ValueError):
    """The formula cannot be set, so its source is shown instead."""


@dataclass(frozen=True)
class Atom:
    """`head` is a character or a command; "{" for a group, and a name for an environment."""

    head: str
    args: tuple[Row, ...] = ()
    below: Row | None = None
    above: Row | None = None
    size: str = ""  # of a delimiter: \left, \Bigr, ...
    text: str = ""  # of \text
    cells: tuple[tuple[Row, ...], ...] = ()  # of an environment or \substack

    @property
    def bare(self) -> Atom:
        return replace(self, below=None, above=None)


Row = tuple[Atom, ...]


@lru_cache(maxsize=2048)
def parse(latex: str) -> Row:
    parser = _Parser(latex)
    row = parser.row()
    parser.expect("")
    return row


def sign_of(atom: Atom) -> str:
    """The symbol that decides an atom's spacing: a sign with a note on it is still that sign."""
    if atom.head in sy.STACKS and len(atom.args[1]) == 1:
        return atom.args[1][0].head
    return atom.head


def is_infix(row: Row, place: int) -> bool:
    """Whether this atom stands between two operands, unlike the minus of `(-a)`."""
    if sign_of(row[place]) in sy.RELATIONS:
        return True
    if row[place].head not in _BINARY or place in (0, len(row) - 1):
        return False
    return sign_of(row[place - 1]) not in _NO_OPERAND and row[place + 1].head not in _NO_START


_BINARY = {*sy.ADDITIVE, *sy.MULTIPLICATIVE}
_NO_OPERAND = {*_BINARY, *sy.RELATIONS, *sy.OPENING, *sy.LARGE, ","}
_NO_START = {*sy.CLOSING, ","}


class _Parser:
    def __init__(self, latex: str) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(latex))]
        self.depth = 0

    def peek(self) -> str:
        while self.tokens[-1].isspace() or self.tokens[-1] in _IGNORED:
            self.tokens.pop()
        return self.tokens[-1]

    def take(self) -> str:
        return self.tokens.pop() if self.peek() else ""

    def expect(self, token: str) -> None:
        if self.take() != token:
            raise MalformedError

    def row(self) -> Row:
        atoms: list[Atom] = []
        while (token := self.peek()) not in _ENDS:
            if token in ("_", "^", "'"):
                atoms.append(self.scripted(atoms.pop() if atoms else Atom("{", ((),))))
            else:
                atoms.append(self.atom())
        return tuple(atoms)

    def scripted(self, atom: Atom) -> Atom:
        mark = self.take()
        script = (Atom(r"\prime"),) if mark == "'" else self.argument()
        if mark == "_" and atom.below is None:
            return replace(atom, below=script)
        if mark != "_" and all(earlier.head == r"\prime" for earlier in atom.above or ()):
            return replace(atom, above=(atom.above or ()) + script)
        raise MalformedError

    def argument(self) -> Row:
        atom = self.atom()
        return atom.args[0] if atom.head == "{" else (atom,)

    def atom(self) -> Atom:
        self.depth += 1
        token = self.take()
        if token in _ENDS or self.depth > MAX_DEPTH:
            raise MalformedError
        atom = self.completed(_SYNONYMS.get(token, token))
        self.depth -= 1
        return atom

    def completed(self, head: str) -> Atom:
        if head == "{":
            row = self.row()
            self.expect("}")
            return Atom(head, (row,))
        if _SIZE.fullmatch(head):
            fence = self.take()
            if fence not in sy.FENCES and fence != ".":
                raise MalformedError
            return Atom(fence, size=head)
        if head in sy.TEXTS:
            return Atom(r"\text", text=re.sub(r"\\([%&_#${} ])", r"\1", self.braced_text()))
        if head == r"\substack":
            self.expect("{")
            return Atom(head, cells=self.cells("}"))
        if head == r"\begin":
            name = self.braced_text()
            cells = self.cells(r"\end")
            if name not in sy.GRIDS or self.braced_text() != name:
                raise MalformedError
            return Atom(name, cells=cells)
        if head == r"\sqrt" and self.peek() == "[":
            raise MalformedError
        return Atom(head, tuple(self.argument() for _ in range(_ARITY.get(head, 0))))

    def braced_text(self) -> str:
        self.expect("{")
        depth = 1
        pieces: list[str] = []
        while self.tokens[-1]:
            token = self.tokens.pop()
            depth += (token == "{") - (token == "}")
            if not depth:
                return "".join(pieces)
            pieces.append(token)
        raise MalformedError

    def cells(self, closing: str) -> tuple[tuple[Row, ...], ...]:
        lines = [[self.row()]]
        while (token := self.take()) != closing:
            if token == r"\\":
                lines.append([])
            elif token != "&":
                raise MalformedError
            lines[-1].append(self.row())
        if len(lines) > 1 and lines[-1] == [()]:
            lines.pop()
        return tuple(map(tuple, lines))
