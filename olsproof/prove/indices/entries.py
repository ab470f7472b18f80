"""Entries and diagonal matrices. Entry i of x is the word e_i' x, for a unit column e_i."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq_poly

from olsproof.language.nodes import Index
from olsproof.language.shapes import ONE, SCALAR, Shape, Size
from olsproof.prove.citations import Theorem
from olsproof.prove.matrices.substitution import Substitution
from olsproof.prove.matrices.words import (
    Form,
    Letter,
    Matrix,
    Word,
    indices_of,
    order,
    sources_of,
    transposed,
)
from olsproof.prove.memory import Part
from olsproof.prove.scalars.field import Indices, Scalar

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Step = list[tuple[Word, Scalar]]
Position = Index | Size

# The names of indices that no document can write.
FIXED = "fixed "  # a step's free index: one value, of which the step's conditions speak
PLACEHOLDER = "placeholder"  # bound by a table


def is_fixed(index: Index) -> bool:
    return index.name.startswith(FIXED)


def placeholder(size: Size, serial: int = 0) -> Index:
    return Index(PLACEHOLDER, size, serial)


def spare_index(size: Size, taken: Indices | set[Index]) -> Index:
    serial = 0
    while (index := Index("spare", size, serial)) in taken:
        serial += 1
    return index


def heft(leg: Word) -> tuple[bool, bool, bool, tuple[int, list[int]]]:
    """Of the columns that meet at an index, the heftiest stay in the word, where rules see them."""
    weight, numbers = order(leg)
    return (
        leg[0].form is Form.UNIT,
        bool(indices_of(leg)),
        bool(sources_of(leg)),
        (len(leg), [weight, *numbers]),
    )


class Entries(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self._known: set[Letter] = set()  # constants whose equations have been learnt

    def unit(self, position: Position, size: Size) -> Letter:
        indices = frozenset([position] if isinstance(position, Index) else [])
        return self.theory.algebra.letter(
            position, Form.UNIT, Shape(size, ONE), position, indices=indices
        )

    def ones(self, size: Size) -> Letter:
        return self.theory.algebra.letter(None, Form.ONES, Shape(size, ONE))

    def count(self, size: Size) -> Letter:
        return self.theory.algebra.letter(None, Form.COUNT, Shape(size, ONE))

    def skew(self, size: Size) -> Letter:
        algebra, one = self.theory.algebra, self.field.one
        letter = algebra.letter(None, Form.SKEW, Shape(size, size))
        if letter not in self._known:
            self._known.add(letter)
            algebra.rules.setdefault(letter.T, {})[letter.T,] = {(letter,): -one}
            ones, count = (algebra.matrix((x,)) for x in (self.ones(size), self.count(size)))
            row_sums = ones * (algebra.size(size) + one) - count - count
            self.theory.equations.learn(algebra.matrix((letter, self.ones(size))) - row_sums)
        return letter

    def lag(self, size: Size) -> Letter:
        algebra, learn = self.theory.algebra, self.theory.equations.learn
        letter = algebra.letter(None, Form.LAG, Shape(size, size))
        if letter not in self._known:
            self._known.add(letter)
            ones = algebra.matrix((self.ones(size),))
            for shift, edge in ((letter, self.unit(ONE, size)), (letter.T, self.unit(size, size))):
                outer = algebra.matrix((edge, edge.T))
                learn(algebra.matrix((shift.T, edge)))
                learn(algebra.matrix((shift, self.ones(size))) - ones + algebra.matrix((edge,)))
                learn(algebra.matrix((shift, shift.T)) - algebra.identity(size) + outer)
        return letter

    def basis(self, index: Index) -> Matrix:
        return self.theory.algebra.matrix((self.unit(index, index.size),))

    def at(self, column: Matrix, index: Index) -> Scalar:
        return self.theory.algebra.inner(self.basis(index), column)

    def general(self, matrix: Matrix) -> list[Scalar]:
        """Scalars that stand for all entries: one of each block, at spare indices."""
        algebra, found = self.theory.algebra, []
        for cell in self.theory.blocks.cells(matrix):
            taken: set[Index] = set()
            for _ in range(2):
                if cell.shape.columns != ONE:
                    index = spare_index(cell.shape.columns, algebra.indices(cell) | taken)
                    cell, taken = algebra.multiply(cell, self.basis(index)), {index}
                cell = algebra.transpose(cell)
            found.append(algebra.scalar(cell))
        return found

    def diagonal_word(self, leg: Word) -> Word:
        """diag(v), for a column word v."""
        first = leg[0]
        if first.form is Form.DIAGONAL:
            return (first, *self.diagonal_word(leg[1:]))
        if first.form is Form.ONES:
            return ()
        if first.form is Form.UNIT:
            return first, first.T
        shape = Shape(first.shape.rows, first.shape.rows)
        make = self.theory.algebra.letter
        return (make(leg, Form.DIAGONAL, shape, leg, sources_of(leg), indices_of(leg), True),)

    def diagonal(self, column: Matrix) -> Matrix:
        size = column.shape.rows
        if size == ONE:
            return column
        blocks, algebra = self.theory.blocks, self.theory.algebra
        if blocks.is_split(column.shape):
            inside = (
                algebra.multiply(place, self.diagonal(part), algebra.transpose(place))
                for place, (part,) in zip(blocks.places(size), blocks.grid(column), strict=True)
            )
            return Matrix.sum(Shape(size, size), inside)
        words = [(self.diagonal_word(word), c) for word, c in column.terms.items()]
        return algebra.combine(Shape(size, size), words)

    def diagonal_entry(self, matrix: Matrix) -> tuple[Scalar, Index] | None:
        """The general entry of a matrix that is diagonal, and no multiple of the identity."""
        letters = matrix.letters
        if not letters or any(letter.form is not Form.DIAGONAL for letter in letters):
            return None
        index = spare_index(matrix.shape.rows, self.theory.algebra.indices(matrix))
        return self.at(self.theory.algebra.multiply(matrix, self.basis(index)), index), index

    def rewrite(self, word: Word) -> Step | None:
        """One step that follows from what units, ones, diagonals and tables are."""
        if word[0].opens and word[-1].closes and (value := self._value(word)) is not None:
            return [((), value)]
        if not any(letter.form in (Form.DIAGONAL, Form.TABLE) for letter in word):
            return None
        if (step := self._settle_right(word)) is not None:
            return step
        if (step := self._settle_right(transposed(word))) is not None:
            return [(transposed(other), c) for other, c in step]
        for at in range(len(word) - 1):
            left, right = word[at : at + 2]
            if (
                left.form is right.form is Form.DIAGONAL
                and heft(left.payload) > heft(right.payload)
                and self._is_interior(word, at)
            ):
                return [((*word[:at], right, left, *word[at + 2 :]), self.field.one)]
        return self._cancel(word)

    def _is_interior(self, word: Word, at: int) -> bool:
        """A scalar is rewritten in both spellings, so only one of them may sort its diagonals."""
        if not (word[0].opens and word[-1].closes):
            return True
        spine = tuple(letter for letter in word if letter.form is not Form.DIAGONAL)
        mirror = transposed(spine)
        if spine != mirror:
            return order(spine) < order(mirror)
        return order(word) <= order(transposed(word))

    def _value(self, word: Word) -> Scalar | None:
        algebra, first, last = self.theory.algebra, word[0].T, word[-1]
        size = last.shape.rows
        legs = [
            first,
            *(letter.payload[0] for letter in word[1:-1] if letter.form is Form.DIAGONAL),
        ]
        if len(legs) == len(word) - 1 and all(
            x.form in (Form.COUNT, Form.ONES) for x in [*legs, last]
        ):
            return self._power_sum(size, sum(x.form is Form.COUNT for x in [*legs, last]))
        if len(word) == 2 and first.form is Form.ONES and last.form is Form.TABLE:
            entry, (index,) = last.payload
            return self.theory.sums.of_diagonal(entry, index)
        if first.form is not Form.UNIT:
            return None
        if len(word) == 2:
            if last is first or last.form is Form.ONES:
                return self.field.one
            if isinstance(first.payload, Size):
                if last.form is Form.COUNT:
                    return algebra.size(first.payload)
                if last.form is Form.UNIT and isinstance(last.payload, Size):
                    return self.field.zero if (first.payload - last.payload).literal else None
        table = word[1]
        if (
            table.form is Form.TABLE
            and not table.flipped
            and len(word) == len(table.payload[1]) + 1
        ):
            entry, bound = table.payload
            if len(word) == 2 or last.form is Form.UNIT:
                positions = dict(zip(bound, (first.payload, last.payload), strict=False))
                return Substitution(self.theory, positions).scalar(entry)
        return None

    def _power_sum(self, size: Size, power: int) -> Scalar:
        last = self.theory.algebra.size(size)
        if not power:
            return last
        self.theory.cite(Theorem.POWER_SUMS)
        bernoulli = fmpq_poly.bernoulli_poly(power + 1)
        total = self.field.zero
        for c in reversed(((bernoulli(fmpq_poly([1, 1])) - bernoulli(1)) / (power + 1)).coeffs()):
            total = total * last + self.field.number(int(c.p)) / self.field.number(int(c.q))
        return total

    def _settle_right(self, word: Word) -> Step | None:
        """diag(u) v = diag(v) u, for a column v; a unit picks an entry, and ones change nothing."""
        end = next((at + 1 for at, letter in enumerate(word) if letter.closes), 0)
        one = self.field.one
        for at in range(end - 2, -1, -1):
            if word[at].form is not Form.DIAGONAL:
                continue
            stop = next(k for k in range(at, end) if word[k].form is not Form.DIAGONAL)
            leg, run, tail = word[at].payload, word[at + 1 : stop], word[stop:end]
            if tail[0].form is Form.UNIT:
                return [(word[:at] + word[at + 1 :], self.theory.algebra.close((tail[0].T, *leg)))]
            if tail[0].form is Form.ONES or heft(leg) > heft(tail):
                return [(word[:at] + self.diagonal_word(tail) + run + leg + word[end:], one)]
        return None

    def _cancel(self, word: Word) -> Step | None:
        """Multiply out what meets a table at one index: w_i times 1 / w_i is 1."""
        algebra = self.theory.algebra
        for start in range(len(word)):
            if word[start].opens or (start and word[start - 1].form is Form.DIAGONAL):
                continue
            stop = start
            while stop < len(word) and word[stop].form is Form.DIAGONAL:
                stop += 1
            legs = [letter.payload for letter in word[start:stop]]
            head, tail = word[:start], word[stop:]
            size = word[start].shape.rows
            ones = self.ones(size)
            if head and head[0].opens:
                legs, head = [*legs, transposed(head)], (ones.T,)
            if tail and tail[-1].closes:
                legs, tail = [*legs, tail], (ones,)
            legs = [leg for leg in legs if leg != (ones,)]
            if len(legs) < 2 or all(leg[0].form is not Form.TABLE for leg in legs):
                continue
            if any(leg[0].form is Form.UNIT for leg in legs):
                continue
            index = spare_index(size, indices_of(word))
            entry = self.field.one
            for leg in legs:
                entry *= algebra.close((self.unit(index, size).T, *leg))
            spread = self.theory.sums.legs(self.theory.equations.simplify(entry), index)
            if len(spread) != 1 or len(spread[0][0]) < len(legs):
                return [
                    (head + sum(map(self.diagonal_word, found), ()) + tail, c)
                    for found, c in spread
                ]
        return None

    def delta(self, left: Position, right: Position, size: Size) -> Scalar:
        word = self.unit(left, size).T, self.unit(right, size)
        return self.theory.algebra.scalar(Matrix(SCALAR, self.theory.algebra.normal(word)))
