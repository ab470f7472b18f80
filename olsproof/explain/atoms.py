"""LaTeX as a tree of atoms, in which different spellings of one formula look alike."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from olsproof.read.formulas import vocabulary as words
from olsproof.read.source import Token
from olsproof.read.tokens import tokenize

TRANSPOSE = "^T"
_BLANK = words.IGNORED | {" ", "\\ ", r"\;", "~", "&", r"\\", r"\quad", r"\qquad", r"\cdot"}
_TRANSPOSES = ("T", r"\top", "'")


@dataclass(frozen=True)
class Atom:
    """A symbol, a script, or a bracket or command with the rows of atoms that it holds."""

    key: str
    start: int
    end: int
    rows: tuple[Row, ...] = ()

    @cached_property
    def signature(self) -> str:
        return self.key + "".join(f"{{{' '.join(row.signatures)}}}" for row in self.rows)


@dataclass(frozen=True)
class Row:
    atoms: tuple[Atom, ...]
    bare: bool = False  # an argument without braces, as in `x^2`

    @property
    def signatures(self) -> list[str]:
        return [atom.signature for atom in self.atoms]


def atoms_of(text: str) -> Row:
    return _Reader([token for token in tokenize(text) if token.text not in _BLANK]).row(top=True)


def _kind(token: Token) -> tuple[str, str]:
    braces = {"{": ("open", "{"), "}": ("close", "}")}
    return braces.get(token.text) or words.SIMPLE.get(token.text, ("", token.text))


class _Reader:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens: list[Token] = []  # the next one is last
        for token in reversed(tokens):
            if token.text in words.SIZERS and self.tokens:
                self.tokens[-1] = self.tokens[-1]._replace(start=token.start)
            else:
                self.tokens.append(token)
        self.end = 0

    def take(self) -> Token:
        token = self.tokens.pop()
        self.end = token.end
        return token

    def row(self, top: bool = False) -> Row:
        atoms = []
        while self.tokens and (top or _kind(self.tokens[-1])[0] != "close"):
            atoms.append(self.atom())
        return Row(tuple(atoms))

    def argument(self) -> Row:
        if not self.tokens:
            return Row(())
        braced = self.tokens[-1].text == "{"
        atom = self.atom()
        return atom.rows[0] if braced else Row((atom,), bare=True)

    def atom(self) -> Atom:
        token = self.take()
        (kind, key), text = _kind(token), token.text
        rows: tuple[Row, ...] = ()
        if kind == "open":
            key, rows = "{" if text == "{" else "(", (self.row(),)
            if self.tokens:
                self.take()
        elif text in words.FRACTIONS:
            key, rows = r"\frac", (self.argument(), self.argument())
        elif text in words.ACCENTS:
            key = words.ACCENTS[text] + "".join(self.argument().signatures)
        elif text in words.FONTS or text in words.TEXTS:
            key = "".join(self.argument().signatures)
        elif text in ("^", "_", r"\sqrt"):
            rows = (self.argument(),)
        atom = Atom(key, token.start, self.end, rows)
        if kind == "prime" or (key == "^" and "".join(rows[0].signatures) in _TRANSPOSES):
            return replace(atom, key=TRANSPOSE, rows=())
        return atom
