"""Products, transposes and traces of matrices, kept in normal form under the rewriting rules."""

from __future__ import annotations

from collections.abc import Hashable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from olsproof.language.shapes import SCALAR, Shape, Size
from olsproof.prove.matrices.words import (
    Form,
    Letter,
    Matrix,
    Terms,
    Word,
    accumulate,
    halves,
    indices_of,
    inner_of,
    order,
    rotations,
    sources_of,
    transposed,
)
from olsproof.prove.memory import Part
from olsproof.prove.scalars.field import Indices, Kind, Scalar, Sources

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

_WEIGHTS = {Form.MOMENT: 1000, Form.DEVIATION: 1000, Form.TABLE: 3, Form.INVERSE: 2}
_POINTWISE = (Form.DIAGONAL, Form.TABLE, Form.UNIT, Form.ONES, Form.COUNT)


class Algebra(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self.letters: dict[Hashable, Letter] = {}
        self.rules: dict[Letter, dict[Word, Terms]] = {}  # by the first letter of the left side
        self._normal: dict[Word, Terms] = {}
        self._closed: dict[tuple[Kind, Word], Scalar] = {}
        self._open: set[tuple[Kind, Word]] = set()

    def forget(self) -> None:
        self._normal.clear()
        self._closed.clear()

    def letter(
        self,
        key: Hashable,
        form: Form,
        shape: Shape,
        payload: Any = None,
        sources: Sources = frozenset(),
        indices: Indices = frozenset(),
        symmetric: bool = False,
    ) -> Letter:
        letter = self.letters.get((form, key, shape))
        if letter is None:
            number, weight = 2 * len(self.letters), _WEIGHTS.get(form, 1)
            letter = Letter(number, form, shape, payload, sources, indices, weight)
            if not symmetric:
                flip = Letter(number + 1, form, shape.transposed, payload, sources, indices, weight)
                letter.T, flip.T = flip, letter
            letter.key = letter.T.key = key
            letter.inner = letter.T.inner = self.inner_of(payload)
            self.letters[form, key, shape] = letter
        return letter

    def inner_of(self, payload: object) -> int:
        """The mask of the atoms in a payload, however deep."""
        match payload:
            case Letter():
                return payload.inner
            case Scalar():
                return reduce(or_, [a.bit | a.inner for a in self.field.atoms_of(payload)], 0)
            case Matrix():
                return self.inner_of(tuple(payload.terms.items()))
            case tuple():
                return reduce(or_, map(self.inner_of, payload), 0)
        return 0

    def lift(self, scalar: Scalar, shape: Shape = SCALAR) -> Matrix:
        """A scalar as a 1 x 1 matrix, or times the identity."""
        return Matrix(shape, {(): scalar} if scalar else {})

    def identity(self, size: Size) -> Matrix:
        return self.lift(self.field.one, Shape(size, size))

    def scalar(self, matrix: Matrix) -> Scalar:
        return matrix.terms.get((), self.field.zero)

    def size(self, size: Size) -> Scalar:
        total = self.field.number(size.constant)
        for variable, count in size.terms:
            total += self.field.atom(variable, Kind.SIZE, variable).value * self.field.number(count)
        return self.theory.equations.current(total)

    def as_size(self, scalar: Scalar) -> Size | None:
        scalar, size = self.theory.equations.simplify(scalar), Size()
        for monomial, coefficient in self.field.collect(scalar.numerator, -1):
            count = coefficient.lead
            if count.denominator > 1 or [atom.kind for atom in monomial] not in ([], [Kind.SIZE]):
                return None
            size += Size.of(monomial[0].payload if monomial else 1) * int(count)
        return size if scalar.bottom is None else None

    def matrix(self, word: Word) -> Matrix:
        return Matrix(Shape(word[0].shape.rows, word[-1].shape.columns), self.normal(word))

    def combine(self, shape: Shape, terms: list[tuple[Word, Scalar]]) -> Matrix:
        """The normal form of a sum of any words."""
        total: Terms = {}
        for word, coefficient in terms:
            for normal, factor in self.normal(word).items():
                accumulate(total, normal, coefficient if factor.is_one else coefficient * factor)
        return Matrix(shape, total)

    def multiply(self, left: Matrix, *others: Matrix) -> Matrix:
        for right in others:
            if left.shape == SCALAR:
                left = right * self.scalar(left)
            elif right.shape == SCALAR:
                left = left * self.scalar(right)
            else:
                self.theory.spend(len(left.terms) * len(right.terms))
                pairs = [
                    (u + v, a * b) for u, a in left.terms.items() for v, b in right.terms.items()
                ]
                left = self.combine(Shape(left.shape.rows, right.shape.columns), pairs)
        return left

    def transpose(self, matrix: Matrix) -> Matrix:
        flipped = [(transposed(word), c) for word, c in matrix.terms.items()]
        return self.combine(matrix.shape.transposed, flipped)

    def inner(self, left: Matrix, right: Matrix) -> Scalar:
        return self.trace(self.multiply(self.transpose(left), right))

    def trace(self, matrix: Matrix) -> Scalar:
        total = self.field.zero
        for word, coefficient in matrix.terms.items():
            total += coefficient * (self.cycle(word) if word else self.size(matrix.shape.rows))
        return total

    def sources(self, matrix: Matrix) -> Sources:
        inside = (self.field.sources(c) | sources_of(word) for word, c in matrix.terms.items())
        return frozenset().union(*inside)

    def indices(self, matrix: Matrix) -> Indices:
        inside = (self.field.indices(c) | indices_of(word) for word, c in matrix.terms.items())
        return frozenset().union(*inside)

    def normal(self, word: Word) -> Terms:
        terms = self._normal.get(word)
        if terms is None:
            self.theory.spend(1)
            terms = self._normal[word] = self._normalise(word)
        return terms

    def _normalise(self, word: Word) -> Terms:
        start = None
        for at, letter in enumerate(word):
            if letter.opens:
                start = at
            if letter.closes and start is not None:
                value = self.close(word[start : at + 1])
                return self.combine(SCALAR, [(word[:start] + word[at + 1 :], value)]).terms
        step = self.rewrite(word)
        return {word: self.field.one} if step is None else self.combine(SCALAR, step).terms

    def rewrite(self, word: Word) -> list[tuple[Word, Scalar]] | None:
        """One step, or None if no rule applies."""
        pointwise = False
        for at, letter in enumerate(word):
            pointwise = pointwise or letter.form in _POINTWISE
            for left, right in self.rules.get(letter, {}).items():
                end = at + len(left)
                if word[at:end] == left:
                    return [(word[:at] + middle + word[end:], c) for middle, c in right.items()]
        return self.theory.entries.rewrite(word) if pointwise else None

    def close(self, word: Word) -> Scalar:
        """The value of a word from a row to a column."""
        return self._scalar_of(Kind.WORD, [word, transposed(word)])

    def cycle(self, word: Word) -> Scalar:
        """The trace of a square word."""
        if parts := halves(word):
            return self.scalar(Matrix(SCALAR, self.normal(parts[1] + parts[0])))
        return self._scalar_of(Kind.TRACE, rotations(word))

    def _scalar_of(self, kind: Kind, spellings: list[Word]) -> Scalar:
        """A scalar has several spellings, and a rule may match only one of them."""
        first = min(spellings, key=order)
        key = (kind, first)
        if key in self._closed:
            return self.theory.equations.current(self._closed[key])
        value = None if key in self._open else self._rewritten(key, spellings)
        if value is None and kind is Kind.TRACE and key not in self._open:
            self._open.add(key)
            try:
                value = self.theory.sums.weighted_diagonal(first)
            finally:
                self._open.remove(key)
        if value is None:
            atom = self.field.atom(
                first, kind, first, sources_of(first), indices_of(first), inner_of(first)
            )
            value = atom.value
        if key not in self._open:
            self._closed[key] = value
        return self.theory.equations.current(value)

    def _rewritten(self, key: tuple[Kind, Word], spellings: list[Word]) -> Scalar | None:
        for word in spellings:
            step = self.rewrite(word)
            if step is None:
                continue
            self._open.add(key)
            try:
                size = word[0].shape.rows
                value = self.trace(self.combine(Shape(size, size), step))
            finally:
                self._open.remove(key)
            # Rules can lead back to the same scalar: x' S x = -x' S x for a skew S.
            atom = self.field.by_key.get(key)
            if atom is None:
                return value
            if not self.field.atoms_of(value, atom.bit):
                self.theory.equations.solve(atom.value - value, atom)
                return value
            if self.theory.equations.solve(atom.value - value, atom):
                return atom.value
            if (value - atom.value).rational != 0:
                self.theory.equations.keep(atom.value - value)
        return None
