"""A product with its random vectors cut out, and the ends tied up again with their cumulants.

Cutting u and v out of u' A v leaves the strand A with two ends. A mean closes one end, and a
covariance joins two: tying the ends of this strand to each other gives tr(A Cov(v, u)).
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from olsproof.language.nodes import Index
from olsproof.language.shapes import ONE, SCALAR, Shape
from olsproof.prove.citations import Theorem
from olsproof.prove.indices.entries import spare_index
from olsproof.prove.matrices.words import Form, Letter, Matrix, Word, halves
from olsproof.prove.memory import Part
from olsproof.prove.scalars.field import Atom, Indices, Kind, Monomial, Sources
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Piece = Letter | Atom  # a random scalar, column or matrix that is not taken apart
CLOSED, LEFT, RIGHT, LOOP = -1, -2, -3, -4  # other ends belong to pieces


class Strand(NamedTuple):
    start: int
    matrix: Matrix
    end: int


def shape_of(piece: Piece) -> Shape:
    return piece.shape if isinstance(piece, Letter) else SCALAR


def is_declared(piece: Piece) -> bool:
    return piece.form is Form.VARIABLE if isinstance(piece, Letter) else piece.kind is Kind.VARIABLE


class Strands(Part):
    def __init__(self, theory: Theory, word: Word, monomial: Monomial, given: Sources) -> None:
        """Raises `Stuck` unless the product is a polynomial in random columns and scalars."""
        super().__init__(theory)
        self.given = given
        self.pieces: list[Piece] = []
        self.strands: list[Strand] = []
        if parts := halves(word):
            self._cut(LEFT, parts[0], CLOSED)
            self._cut(CLOSED, parts[1], RIGHT)
        elif word:
            self._cut(LEFT, word, RIGHT)
        for atom in monomial:
            if atom.kind is Kind.WORD:
                self._cut(CLOSED, atom.payload, CLOSED)
            elif atom.kind is Kind.TRACE:
                self._cut(LOOP, atom.payload, LOOP - 1)
                identity = theory.algebra.identity(atom.payload[0].shape.rows)
                self.strands = self._joined(self.strands, LOOP - 1, identity, LOOP)
            elif atom.kind in (Kind.VARIABLE, Kind.MOMENT):
                rows, columns = self._ends(atom)
                one = theory.algebra.identity(ONE)
                self.strands += [Strand(CLOSED, one, rows), Strand(columns, one, CLOSED)]
            else:
                raise Stuck("a moment of a function that is no polynomial")

    def _ends(self, piece: Piece) -> tuple[int, int]:
        """Piece k has the end 2 k along its rows, and 2 k + 1 along its columns."""
        if not self.theory.cumulants.has_cumulants(piece, self.given):
            raise Stuck("a moment of a random matrix, or of a function that is no polynomial")
        self.pieces.append(piece)
        return 2 * len(self.pieces) - 2, 2 * len(self.pieces) - 1

    def _cut(self, start: int, word: Word, end: int) -> None:
        algebra, run, size = self.theory.algebra, 0, word[0].shape.rows
        for at, letter in enumerate((*word, None)):
            if letter is None or letter.sources - self.given:
                ends = (end, end) if letter is None else self._ends(letter.plain)
                before, after = ends[::-1] if letter and letter.flipped else ends
                between = algebra.matrix(word[run:at]) if run < at else algebra.identity(size)
                self.strands.append(Strand(start, between, before))
                start, run, size = after, at + 1, letter.shape.columns if letter else size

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
        rows, columns = shape_of(piece)
        if mean := cumulants.mean(piece, self.given):
            yield self._total(self._filled(strands, first, mean), others, shape, taken)
        for other in others:
            if covariance := cumulants.covariance(piece, self.pieces[other], self.given):
                joined = self._joined(strands, 2 * first, covariance, 2 * other)
                joined = self._joined(
                    joined, 2 * first + 1, theory.algebra.identity(columns), 2 * other + 1
                )
                yield self._total(joined, [end for end in others if end != other], shape, taken)
        if len(ends) < 3 or cumulants.are_normal([self.pieces[end] for end in ends], self.given):
            return
        for block in ((first, *c) for k in range(2, len(ends)) for c in combinations(others, k)):
            rest = [end for end in others if end not in block]
            index = spare_index(rows, taken) if isinstance(piece, Letter) else None
            value = cumulants.higher(tuple(self.pieces[end] for end in block), self.given, index)
            if not value:
                continue
            unit = theory.entries.basis(index) if index else theory.algebra.identity(ONE)
            closed = strands
            for end in block:
                closed = self._filled(closed, end, unit)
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

    def _filled(self, strands: list[Strand], piece: int, value: Matrix) -> list[Strand]:
        return self._joined(strands, 2 * piece, value, 2 * piece + 1)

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
        for number, piece in enumerate(self.pieces):
            strands = self.strands
            for end, other in enumerate(self.pieces):
                if end != number:
                    strands = self._filled(strands, end, self.theory.cumulants.value(other))
            sides = {2 * number: LEFT, 2 * number + 1: RIGHT}
            loose = [Strand(sides.get(a, a), matrix, sides.get(b, b)) for a, matrix, b in strands]
            yield piece, self._assembled(loose)
