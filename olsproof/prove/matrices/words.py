"""Matrices as polynomials in letters that do not commute.

No letter is 1 x 1: a product from a row to a column is a scalar, and moves into the coefficient.
So a word is a plain product, a column, a row, or a column times a row.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from enum import Enum, auto
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any

from olsproof.language.shapes import ONE, Shape
from olsproof.prove.scalars.field import Indices, Scalar, Sources


class Form(Enum):
    """What a letter is; its `payload` is described beside each."""

    VARIABLE = auto()  # None: a declared vector or matrix, or a block of one
    UNKNOWN = auto()  # None: one that a proof introduces, which equations do not eliminate
    MOMENT = auto()  # None: a mean or cumulant that nothing is known of
    DEVIATION = auto()  # None: the factor F of a covariance Cov(u, v) = F_u' F_v
    ONES = auto()  # None
    UNIT = auto()  # its position: an index, or a size counted from 1
    COUNT = auto()  # None: the column 1, 2, 3, ...
    SKEW = auto()  # None: entry i, j is the sign of j - i
    LAG = auto()  # None: it moves each entry of a column one place down, and puts 0 first
    INJECTION = auto()  # None: it puts a block in its place
    DIAGONAL = auto()  # the column word on its diagonal
    TABLE = auto()  # (entry, indices): a column or matrix given entry by entry
    INVERSE = auto()  # the matrix that it inverts
    ROOT = auto()  # None: a positive semidefinite square root


class Letter:
    __slots__ = (
        "T",
        "closes",
        "flipped",
        "form",
        "indices",
        "inner",
        "key",
        "number",
        "opens",
        "payload",
        "shape",
        "sources",
        "weight",
    )

    def __init__(
        self,
        number: int,
        form: Form,
        shape: Shape,
        payload: Any,
        sources: Sources,
        indices: Indices,
        weight: int,
    ) -> None:
        self.number = number
        self.form = form
        self.shape = shape
        self.payload = payload
        self.sources = sources
        self.indices = indices
        self.weight = weight  # of two equal products, the heavier is rewritten to the lighter
        self.opens = shape.rows == ONE
        self.closes = shape.columns == ONE
        self.flipped = bool(number % 2)  # it is the transpose of what the payload describes
        self.inner = 0  # the mask of the atoms that its payload is made of
        self.key: Any = None
        self.T = self

    @property
    def plain(self) -> Letter:
        return self.T if self.flipped else self


Word = tuple[Letter, ...]
Terms = dict[Word, Scalar]


def transposed(word: Word) -> Word:
    return tuple([letter.T for letter in reversed(word)])


def order(word: Word) -> tuple[int, list[int]]:
    return sum([letter.weight for letter in word]), [letter.number for letter in word]


def halves(word: Word) -> tuple[Word, Word] | None:
    """The column and the row of an outer product."""
    for at in range(1, len(word)):
        if word[at].opens:
            return word[:at], word[at:]
    return None


def find(part: Word, word: Word) -> int | None:
    length = len(part)
    return next(
        (at for at in range(len(word) - length + 1) if word[at : at + length] == part), None
    )


def square_segments(word: Word) -> list[Word]:
    """A square word, cut wherever it passes through its own size."""
    size = word[0].shape.rows
    cuts = [0, *(at + 1 for at, letter in enumerate(word) if letter.shape.columns == size)]
    return [word[start:end] for start, end in pairwise(cuts)]


def rotations(word: Word) -> list[Word]:
    """The spellings of a trace."""
    return [w[at:] + w[:at] for w in (word, transposed(word)) for at in range(len(w))]


def inner_of(word: Word) -> int:
    return reduce(or_, [letter.inner for letter in word], 0)


def sources_of(word: Word) -> Sources:
    return frozenset().union(*[letter.sources for letter in word])


def indices_of(word: Word) -> Indices:
    return frozenset().union(*[letter.indices for letter in word])


def accumulate(terms: Terms, word: Word, coefficient: Scalar) -> None:
    total = terms[word] + coefficient if word in terms else coefficient
    if total:
        terms[word] = total
    else:
        terms.pop(word, None)


class Matrix:
    """A sum of words with scalar coefficients. The empty word is the identity, or the number 1."""

    __slots__ = ("shape", "terms")

    def __init__(self, shape: Shape, terms: Terms) -> None:
        self.shape = shape
        self.terms = terms

    @staticmethod
    def sum(shape: Shape, parts: Iterable[Matrix]) -> Matrix:
        terms: Terms = {}
        for part in parts:
            for word, coefficient in part.terms.items():
                accumulate(terms, word, coefficient)
        return Matrix(shape, terms)

    def __add__(self, other: Matrix) -> Matrix:
        return Matrix.sum(self.shape, (self, other))

    def __neg__(self) -> Matrix:
        return Matrix(self.shape, {word: -c for word, c in self.terms.items()})

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other

    def __mul__(self, scalar: Scalar) -> Matrix:
        if scalar.is_one:
            return self
        return Matrix(self.shape, {w: c * scalar for w, c in self.terms.items()} if scalar else {})

    def __bool__(self) -> bool:
        return bool(self.terms)

    @property
    def single(self) -> tuple[Word, Scalar] | None:
        return next(iter(self.terms.items())) if len(self.terms) == 1 else None

    @property
    def key(self) -> Hashable:
        return self.shape, frozenset((word, c.key) for word, c in self.terms.items())

    @property
    def letters(self) -> list[Letter]:
        return list({letter: None for word in self.terms for letter in word})
