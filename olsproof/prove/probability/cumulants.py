"""The cumulants of random columns and scalars. Each is a new unknown until something is assumed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from olsproof.language.nodes import Domain, Index, Node, Variable
from olsproof.language.shapes import ONE, Shape, Size
from olsproof.prove.citations import Theorem
from olsproof.prove.matrices.words import Form, Letter, Matrix
from olsproof.prove.memory import Part, remembered
from olsproof.prove.probability.strands import Piece, is_declared, shape_of
from olsproof.prove.scalars.field import Kind, Scalar, Sources
from olsproof.prove.work import Stuck

# Covariances are inner products in a space of this unknown dimension.
_DIMENSION = Size.of(Variable("dimension", domain=Domain.NATURAL, serial=-1))


def _sources(pieces: Sequence[Piece]) -> Sources:
    return frozenset().union(*(piece.sources for piece in pieces))


class Cumulants(Part):
    def value(self, piece: Piece) -> Matrix:
        algebra = self.theory.algebra
        return algebra.matrix((piece,)) if isinstance(piece, Letter) else algebra.lift(piece.value)

    def has_cumulants(self, piece: Piece, given: Sources) -> bool:
        """A matrix has them here only if its entries are independent, with one variance."""
        if isinstance(piece, Letter) and piece.form not in (Form.VARIABLE, Form.MOMENT):
            return False
        if shape_of(piece).is_column:
            return not piece.indices
        return self._common_variance(piece, given) is not None

    def _common_variance(self, piece: Piece, given: Sources) -> Node | None:
        dependence = self.theory.dependence
        levels = (given, dependence.relevant(piece.sources, given)) if is_declared(piece) else ()
        found = (dependence.spherical.get((piece.sources, level)) for level in levels)
        return next((variance for variance in found if variance is not None), None)

    def _level(self, pieces: Sequence[Piece], given: Sources) -> Sources:
        level = self.theory.dependence.relevant(_sources(pieces), given)
        self.theory.cite(*([Theorem.INDEPENDENCE] if level != given else []))
        return level

    def _are_apart(self, pieces: Sequence[Piece], given: Sources) -> bool:
        """Whether they fall into two independent groups."""
        dependence = self.theory.dependence
        part = dependence.split(_sources(pieces) - given, given) if dependence.pairs else None
        apart = part is not None and all(
            piece.sources <= part or piece.sources.isdisjoint(part) for piece in pieces
        )
        self.theory.cite(*([Theorem.INDEPENDENCE] if apart else []))
        return apart

    def are_normal(self, pieces: Sequence[Piece], given: Sources) -> bool:
        normal = all(map(is_declared, pieces))
        normal = normal and self.theory.dependence.is_normal(_sources(pieces), given)
        self.theory.cite(*([Theorem.ISSERLIS] if normal and len(pieces) > 2 else []))
        return normal

    @remembered
    def mean(self, piece: Piece, given: Sources) -> Matrix:
        level = self._level([piece], given)
        return self.theory.blocks.unknown((piece, level), shape_of(piece), Form.MOMENT, level)

    @remembered
    def covariance(self, left: Piece, right: Piece, given: Sources) -> Matrix:
        """Of two matrices, that of any column of one with the same column of the other."""
        shape = Shape(shape_of(left).rows, shape_of(right).rows)
        if self._are_apart([left, right], given):
            return Matrix(shape, {})
        alike = left.sources == right.sources and is_declared(right)
        if alike and (variance := self._common_variance(left, given)) is not None:
            common = self.theory.normal.scalar(variance) if left is right else self.field.zero
            return self.theory.algebra.lift(common, shape)
        if not (shape_of(left).is_column and shape_of(right).is_column):
            raise Stuck("a covariance with a random matrix")
        algebra, level = self.theory.algebra, self._level([left, right], given)
        first, second = (
            algebra.letter(
                (p, level), Form.DEVIATION, Shape(_DIMENSION, shape_of(p).rows), None, level
            )
            for p in (left, right)
        )
        return algebra.matrix((first.T, second))

    @remembered
    def higher(self, pieces: tuple[Piece, ...], given: Sources, index: Index | None) -> Scalar:
        """Of three or more scalars, or of one column's entry at the index, the others being 0."""
        theory, field = self.theory, self.field
        if self.are_normal(pieces, given) or self._are_apart(pieces, given):
            return field.zero
        level, counts = self._level(pieces, given), Counter(pieces)
        declared = all(map(is_declared, pieces))
        alike = theory.dependence.of_entries(_sources(pieces), given) if declared else None
        if alike is not None and len(counts) > 1:
            return field.zero
        letters = [piece for piece in pieces if isinstance(piece, Letter)]
        if letters and (alike is None or not letters[0].closes):
            raise Stuck("a higher moment of a vector whose entries may be dependent")
        key = (
            (_sources(pieces), len(pieces), level) if alike else (frozenset(counts.items()), level)
        )
        if alike or index is None:
            return theory.equations.current(field.atom(key, Kind.MOMENT, None, level).value)
        column = theory.blocks.unknown(key, Shape(index.size, ONE), Form.MOMENT, level)
        return theory.entries.at(column, index)
