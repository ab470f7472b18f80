"""Rebuild a normal form with other indices or letters, or under rules that are newer than it."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from olsproof.language.nodes import Index
from olsproof.language.shapes import Size
from olsproof.prove.matrices.words import Form, Letter, Matrix, Word
from olsproof.prove.memory import Part
from olsproof.prove.scalars.field import Atom, Kind, Scalar
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory


class Substitution(Part):
    """The caller knows that what was divided by or inverted still exists afterwards."""

    def __init__(
        self,
        theory: Theory,
        positions: Mapping[Index, Index | Size],
        randoms: Mapping[Letter | Atom, Matrix] | None = None,
    ) -> None:
        super().__init__(theory)
        self.positions = positions
        self.randoms = randoms or {}
        self.sources = frozenset().union(*(piece.sources for piece in self.randoms))

    def moves(self, piece: Atom | Letter) -> bool:
        return not (
            piece.indices.isdisjoint(self.positions) and piece.sources.isdisjoint(self.sources)
        )

    def scalar(self, scalar: Scalar) -> Scalar:
        return self.field.substitute(scalar, self.field.mask_of(scalar, self.moves), self.atom)

    def matrix(self, matrix: Matrix) -> Matrix:
        algebra = self.theory.algebra
        parts = (
            (self.word(word) if word else algebra.lift(self.field.one, matrix.shape))
            * self.scalar(c)
            for word, c in matrix.terms.items()
        )
        return Matrix.sum(matrix.shape, parts)

    def word(self, word: Word) -> Matrix:
        algebra = self.theory.algebra
        factors = (self.letter(x) if self.moves(x) else algebra.matrix((x,)) for x in word)
        return algebra.multiply(*factors)

    def atom(self, atom: Atom) -> Scalar:
        theory, payload = self.theory, atom.payload
        if atom in self.randoms:
            return theory.algebra.scalar(self.randoms[atom])
        match atom.kind:
            case Kind.WORD | Kind.TRACE:
                return theory.algebra.trace(self.word(payload))
            case Kind.DETERMINANT:
                return theory.determinants.determinant(self.matrix(payload))
            case Kind.RANK:
                return theory.determinants.rank(self.matrix(payload))
            case Kind.ROOT:
                return theory.functions.power(self.scalar(payload[0]), Fraction(1, payload[1]))
            case Kind.LOG:
                return theory.functions.log(self.scalar(payload))
            case Kind.EXP:
                return theory.functions.exp(self.scalar(payload))
            case Kind.POWER:
                return theory.functions.size_power(self.scalar(payload[0]), Size.of(payload[1]))
            case Kind.MOMENT if payload and not self.randoms:
                return theory.moments.scalar(self.scalar(payload[0]), payload[1])
        if self.moves(atom) and atom.kind is not Kind.VARIABLE:
            raise Stuck("a conditional moment in a law")
        return atom.value

    def letter(self, letter: Letter) -> Matrix:
        theory, payload = self.theory, letter.payload
        if letter.flipped:
            return theory.algebra.transpose(self.letter(letter.T))
        if letter in self.randoms:
            return self.randoms[letter]
        match letter.form:
            case Form.UNIT:
                position = self.positions.get(payload, payload)
                return theory.algebra.matrix((theory.entries.unit(position, letter.shape.rows),))
            case Form.DIAGONAL:
                return theory.entries.diagonal(self.word(payload))
            case Form.TABLE:
                entry, bound = payload
                free = {i: position for i, position in self.positions.items() if i not in bound}
                return theory.sums.table(
                    Substitution(theory, free, self.randoms).scalar(entry), *bound
                )
            case Form.INVERSE:
                return theory.inverses.inverse(self.matrix(payload))
            case Form.MOMENT if payload and not self.randoms:
                return theory.moments.expect(self.matrix(payload[0]), payload[1])
        if self.moves(letter) and letter.form is not Form.VARIABLE:
            raise Stuck("an index inside a matrix root")
        return theory.algebra.matrix((letter,))
