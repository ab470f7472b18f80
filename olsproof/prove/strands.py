"""A product with its random vectors cut out, and the ends tied up again with their cumulants.

Cutting u and v out of u' A v leaves the strand A with two ends. A mean closes one end, and a
covariance joins two: tying the ends of this strand to each other gives tr(A Cov(v, u)).
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from olsproof.language.nodes import Index
from olsproof.language.shapes import ONE, Shape
from olsproof.prove.citations import Theorem
from olsproof.prove.entries import spare_index
from olsproof.prove.field import Atom, Indices, Kind, Monomial, Sources
from olsproof.prove.memory import Part
from olsproof.prove.words import Form, Letter, Matrix, Word, halves
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Piece = Letter | Atom  # a random column or scalar that is not taken apart
CLOSED, LEFT, RIGHT = -1, -2, -3  # other ends are the numbers of pieces


class Strand(NamedTuple):
    start: int
    matrix: Matrix
    end: int


def is_declared(piece: Piece) -> bool:
    return piece.form is Form.VARIABLE if isinstance(piece, Letter) else piece.kind is Kind.VARIABLE


class Strands(Part):
    def __init__(self, theory: Theory, word: Word, monomial: Monomial, given: Sources) -> None:
        """Raises `Stuck` unless the product is a polynomial in random columns and scalars."""
        super().__init__(theory)
        self.given = given
        self.pieces: list[Piece] = []
        self.strands: list[Strand] = []
        if word:
            column, row = halves(word) or ((), ())
            self.strands += (
                [self._cut(LEFT, column, CLOSED), self._cut(CLOSED, row, RIGHT)]
                if column
                else [self._cut(LEFT, word, RIGHT)]
            )
        for atom in monomial:
            if atom.kind is Kind.WORD:
                self.strands.append(self._cut(CLOSED, atom.payload, CLOSED))
            elif atom.kind in (Kind.VARIABLE, Kind.MOMENT):
                self.strands.append(Strand(CLOSED, theory.algebra.identity(ONE), self._end(atom)))
            else:
                raise Stuck("a moment of a function that is no polynomial")

    def _end(self, piece: Piece) -> int:
        if piece.indices or (
            isinstance(piece, Letter) and piece.form not in (Form.VARIABLE, Form.MOMENT)
        ):
            raise Stuck("a moment of a function that is no polynomial")
        self.pieces.append(piece)
        return len(self.pieces) - 1

    def _cut(self, start: int, word: Word, end: int) -> Strand:
        size = word[-1].shape.rows if word[-1].closes else word[-1].shape.columns
        if word[0].opens and word[0].sources - self.given:
            start, word = self._end(word[0].T), word[1:]
        if word and word[-1].closes and word[-1].sources - self.given:
            end, word = self._end(word[-1]), word[:-1]
        if any(letter.sources - self.given for letter in word):
            raise Stuck("a moment of a random matrix")
        algebra = self.theory.algebra
        return Strand(start, algebra.matrix(word) if word else algebra.identity(size), end)

    def expectation(self, shape: Shape, taken: Indices) -> Matrix:
        """The sum, over the partitions of the pieces, of the products of their cumulants."""
        if len(self.pieces) > 2:
            self.theory.cite(Theorem.CUMULANTS)
        return self._total(self.strands, list(range(len(self.pieces))), shape, set(taken))

    def _total(
        self, strands: list[Strand], ends: list[int], shape: Shape, taken: set[Index]
    ) -> Matrix:
        self.theory.spend(5)
        if not ends:
            return self._assembled(strands)
        return Matrix.sum(shape, self._by_first_block(strands, ends, shape, taken))

    def _by_first_block(
        self, strands: list[Strand], ends: list[int], shape: Shape, taken: set[Index]
    ) -> Iterator[Matrix]:
        theory, cumulants = self.theory, self.theory.cumulants
        first, *others = ends
        piece = self.pieces[first]
        if mean := cumulants.mean(piece, self.given):
            yield self._total(self._closed(strands, first, mean), others, shape, taken)
        for other in others:
            if covariance := cumulants.covariance(piece, self.pieces[other], self.given):
                joined = self._joined(strands, first, covariance, other)
                yield self._total(joined, [end for end in others if end != other], shape, taken)
        if len(ends) < 3 or cumulants.are_normal([self.pieces[end] for end in ends], self.given):
            return
        for block in ((first, *c) for k in range(2, len(ends)) for c in combinations(others, k)):
            rest = [end for end in others if end not in block]
            index = spare_index(piece.shape.rows, taken) if isinstance(piece, Letter) else None
            value = cumulants.higher(tuple(self.pieces[end] for end in block), self.given, index)
            if not value:
                continue
            unit = theory.entries.basis(index) if index else theory.algebra.identity(ONE)
            closed = strands
            for end in block:
                closed = self._closed(closed, end, unit)
            term = self._total(closed, rest, shape, taken | {index} if index else taken) * value
            yield theory.sums.total(term, index) if index else term

    def _ending_at(self, strands: list[Strand], end: int) -> tuple[Strand, list[Strand]]:
        at = next(k for k, strand in enumerate(strands) if end in (strand.start, strand.end))
        strand = strands[at]
        return strand if strand.end == end else self._reversed(strand), strands[:at] + strands[
            at + 1 :
        ]

    def _reversed(self, strand: Strand) -> Strand:
        return Strand(strand.end, self.theory.algebra.transpose(strand.matrix), strand.start)

    def _closed(self, strands: list[Strand], end: int, column: Matrix) -> list[Strand]:
        strand, others = self._ending_at(strands, end)
        return [
            Strand(strand.start, self.theory.algebra.multiply(strand.matrix, column), CLOSED),
            *others,
        ]

    def _joined(self, strands: list[Strand], end: int, middle: Matrix, start: int) -> list[Strand]:
        algebra = self.theory.algebra
        strand, others = self._ending_at(strands, end)
        head = algebra.multiply(strand.matrix, middle)
        if strand.start == start:
            return [Strand(CLOSED, algebra.lift(algebra.trace(head)), CLOSED), *others]
        tail, others = self._ending_at(others, start)
        whole = algebra.multiply(head, algebra.transpose(tail.matrix))
        return [Strand(strand.start, whole, tail.start), *others]

    def _assembled(self, strands: list[Strand]) -> Matrix:
        turned = [self._reversed(s) if s.end == LEFT or s.start == RIGHT else s for s in strands]
        turned.sort(key=lambda strand: strand.start != LEFT)
        return self.theory.algebra.multiply(*(strand.matrix for strand in turned))

    def gradients(self) -> Iterator[tuple[Piece, Matrix]]:
        """Of a scalar product, in each occurrence of a piece."""
        algebra = self.theory.algebra
        for number, piece in enumerate(self.pieces):
            strands = self.strands
            for end, other in enumerate(self.pieces):
                if end != number:
                    strands = self._closed(strands, end, self.theory.cumulants.value(other))
            row, scalars = self._ending_at(strands, number)
            yield (
                piece,
                algebra.transpose(algebra.multiply(row.matrix, *(s.matrix for s in scalars))),
            )
