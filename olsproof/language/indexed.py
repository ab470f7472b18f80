"""Nodes with indices: entries, sums, products, and vectors given entry by entry."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Self, cast

from olsproof.language.algebra import (
    Abbreviation,
    Quotient,
    Times,
    Transpose,
    Unary,
    require,
    size_node,
)
from olsproof.language.nodes import Index, Node, Number, Ones, Whole, merged
from olsproof.language.shapes import ONE, SCALAR, Shape

if TYPE_CHECKING:
    from olsproof.language.relations import Relation


class Entry(Node):
    """`Entry(x, i)` of a column or row, `Entry(X, i, j)` of a matrix.

    A position is an index, any integer formula (`1`, `n`, `i + 1`), or `Whole()` for a full row or
    column. The entry exists only where the position is in range.
    """

    @property
    def base(self) -> Node:
        return self.args[0]

    @cached_property
    def positions(self) -> tuple[Node, Node]:
        """The row and the column, also for a vector."""
        if len(self.args) == 3:
            return self.args[1], self.args[2]
        return (self.args[1], Number(1)) if self.base.shape.is_column else (Number(1), self.args[1])

    def _shape(self) -> Shape:
        base = self.base.shape
        require(all(arg.shape.is_scalar for arg in self.args[1:]), "a subscript must be a number")
        require(len(self.args) == 3 or ONE in base, "an entry of a matrix needs two subscripts")
        row, column = self.positions
        return Shape(
            base.rows if row is Whole() else ONE, base.columns if column is Whole() else ONE
        )


class Delta(Node):
    """Kronecker's delta of two integers: 1 if they are equal, else 0."""


class Table(Node):
    """The column `Table(body, i)` or the matrix `Table(body, i, j)` whose entries are `body`."""

    @property
    def body(self) -> Node:
        return self.args[0]

    @property
    def bound(self) -> tuple[Index, ...]:
        return cast("tuple[Index, ...]", self.args[1:])

    def _shape(self) -> Shape:
        require(self.body.shape.is_scalar, "an entry must be a scalar")
        return Shape(self.bound[0].size, self.bound[1].size if len(self.bound) > 1 else ONE)


class Iterated(Node):
    """`body` over the whole range of `index`, at those values where every guard holds.

    A guard compares integers: `i != j`, `i < j`, `i >= 2`. The body need not exist elsewhere.
    """

    def __new__(cls, body: Node, index: Index, *guards: Relation) -> Self:
        return cls._make((), body, index, *guards)

    @property
    def body(self) -> Node:
        return self.args[0]

    @property
    def index(self) -> Index:
        return cast("Index", self.args[1])

    @property
    def guards(self) -> tuple[Relation, ...]:
        return cast("tuple[Relation, ...]", self.args[2:])

    @property
    def bound(self) -> tuple[Index, ...]:
        return (self.index,)


class Sum(Iterated):
    def _shape(self) -> Shape:
        return self.body.shape


class Product(Iterated):
    def _shape(self) -> Shape:
        require(self.body.shape.is_scalar, "a product over an index takes scalars")
        return SCALAR


class Mean(Unary, Abbreviation):
    """The mean of a column's entries; of a matrix, the row of its columns' means."""

    @property
    def body(self) -> Node:
        rows = self.operand.shape.rows
        return Quotient(Times(Transpose(Ones(Shape(rows, ONE))), self.operand), size_node(rows))

    def _shape(self) -> Shape:
        return Shape(ONE, self.operand.shape.columns)


def fresh_index(like: Index, *avoiding: Node) -> Index:
    """An index with the name and range of `like` that is free in none of the nodes."""
    taken = merged(node.indices for node in avoiding)
    return Index(like.name, like.size, 1 + max((index.serial for index in taken), default=-1))
