"""Block matrices and literal sizes.

A size that is cut into parts has a letter J_k for each, which puts a block in its place, with
J_k' J_k = I and J_k' J_l = 0. Every unknown of such a size is a sum of its blocks.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from olsproof.language.shapes import ONE, Shape, Size
from olsproof.prove.citations import Rule
from olsproof.prove.matrices.words import Form, Matrix, Terms
from olsproof.prove.memory import Part, remembered
from olsproof.prove.scalars.field import Kind, Sources
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Grid = list[list[Matrix]]
LARGEST_LITERAL = 6  # a larger literal size is treated as a symbol


def is_literal(size: Size) -> bool:
    return size.literal is not None and size.literal <= LARGEST_LITERAL


class Blocks(Part):
    def __init__(self, theory: Theory, partitions: Sequence[tuple[Size, ...]]) -> None:
        super().__init__(theory)
        self._partitions: dict[Size, tuple[Size, ...]] = {}
        for parts in partitions:
            self._partitions.setdefault(reduce(Size.__add__, parts), parts)

    def parts(self, size: Size) -> tuple[Size, ...]:
        if not size.terms and is_literal(size):
            return (ONE,) * size.constant
        if self._partitions and size in self._partitions:
            return tuple(fine for part in self._partitions[size] for fine in self.parts(part))
        return (size,)

    def is_split(self, shape: Shape) -> bool:
        return len(self.parts(shape.rows)) > 1 or len(self.parts(shape.columns)) > 1

    @remembered
    def places(self, size: Size) -> list[Matrix]:
        algebra, parts = self.theory.algebra, self.parts(size)
        if len(parts) == 1:
            return [algebra.identity(size)]
        self.theory.cite(Rule.BLOCKS)
        letters = [
            algebra.letter(number, Form.INJECTION, Shape(size, part))
            for number, part in enumerate(parts)
        ]
        for left in letters:
            for right in letters:
                value: Terms = {(): self.field.one} if left is right else {}
                algebra.rules.setdefault(left.T, {})[left.T, right] = value
        return [algebra.matrix((letter,)) for letter in letters]

    def grid(self, matrix: Matrix) -> Grid:
        algebra = self.theory.algebra
        rows = (
            algebra.multiply(algebra.transpose(p), matrix) for p in self.places(matrix.shape.rows)
        )
        return [
            [algebra.multiply(row, p) for p in self.places(matrix.shape.columns)] for row in rows
        ]

    def cells(self, matrix: Matrix) -> list[Matrix]:
        if not self.is_split(matrix.shape):
            return [matrix]
        return [cell for row in self.grid(matrix) for cell in row]

    def assemble(self, shape: Shape, cell: Callable[[int, int, Shape], Matrix]) -> Matrix:
        if not self.is_split(shape):
            return cell(0, 0, shape)
        algebra = self.theory.algebra
        placed = (
            algebra.multiply(
                left,
                cell(i, j, Shape(left.shape.columns, right.shape.columns)),
                algebra.transpose(right),
            )
            for i, left in enumerate(self.places(shape.rows))
            for j, right in enumerate(self.places(shape.columns))
        )
        return Matrix.sum(shape, placed)

    def embedding(self, sizes: Sequence[Size], number: int) -> Matrix:
        """The matrix that puts one of several stacked blocks in its place."""
        whole = reduce(Size.__add__, sizes)
        if tuple(fine for size in sizes for fine in self.parts(size)) != self.parts(whole):
            raise Stuck("one size that is cut into blocks in two ways")
        algebra = self.theory.algebra
        start = sum(len(self.parts(size)) for size in sizes[:number])
        pairs = zip(self.places(whole)[start:], self.places(sizes[number]), strict=False)
        placed = (algebra.multiply(outer, algebra.transpose(inner)) for outer, inner in pairs)
        return Matrix.sum(Shape(whole, sizes[number]), placed)

    def unknown(
        self, key: Hashable, shape: Shape, form: Form, sources: Sources = frozenset()
    ) -> Matrix:
        """A matrix of which nothing is known yet."""
        algebra = self.theory.algebra

        def cell(i: int, j: int, part: Shape) -> Matrix:
            if part.is_scalar:
                kind = Kind.MOMENT if form is Form.MOMENT else Kind.VARIABLE
                atom = self.field.atom((key, i, j), kind, None, sources)
                return algebra.lift(self.theory.equations.current(atom.value))
            if part.is_row:  # so that every vector letter is a column
                return algebra.transpose(cell(i, j, part.transposed))
            return algebra.matrix((algebra.letter((key, i, j), form, part, None, sources),))

        return self.assemble(shape, cell)

    def ones(self, size: Size) -> Matrix:
        algebra = self.theory.algebra

        def cell(_: int, __: int, part: Shape) -> Matrix:
            if part.is_scalar:
                return algebra.identity(ONE)
            return algebra.matrix((self.theory.entries.ones(part.rows),))

        return self.assemble(Shape(size, ONE), cell)

    def unit(self, position: Size, size: Size) -> Matrix:
        """The unit column at a position such as 1 or n."""
        reached = Size()
        for part, place in zip(self.parts(size), self.places(size), strict=True):
            reached += part
            if part == ONE and reached == position:
                return place
        if is_literal(size):
            raise Stuck("an entry that may be out of range")
        return self.theory.algebra.matrix((self.theory.entries.unit(position, size),))
