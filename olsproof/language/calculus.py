"""Nodes for derivatives and optima. Definitions unfold in them; other variables are held fixed."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from functools import reduce
from typing import TYPE_CHECKING, Self, cast

from olsproof.language.algebra import require
from olsproof.language.nodes import Node, Variable, merged
from olsproof.language.shapes import ONE, SCALAR, Shape, Size

if TYPE_CHECKING:
    from olsproof.language.relations import Relation


class Derivative(Node):
    """The derivative of `body` in `respect`, at the variable's own value.

    `respect` is a variable v, `Transpose(v)`, an `Entry` of v, or `Power(v, 2)` of a positive
    scalar v. A scalar's derivative has the shape of `respect`, and a derivative in a scalar that
    of `body`. A column in a row is the Jacobian, and a row in a column its transpose.
    """

    @property
    def body(self) -> Node:
        return self.args[0]

    @property
    def respect(self) -> Node:
        return self.args[1]

    @property
    def variable(self) -> Variable:
        respect = self.respect
        return respect if isinstance(respect, Variable) else cast("Variable", respect.args[0])

    def _shape(self) -> Shape:
        body, respect = self.body.shape, self.respect.shape
        if body.is_scalar or respect.is_scalar:
            return respect if body.is_scalar else body
        if body.is_column and respect.is_row:
            return Shape(body.rows, respect.columns)
        require(body.is_row and respect.is_column, "this derivative is no matrix")
        return Shape(respect.rows, body.columns)


class At(Node):
    """`At(body, variable, value)`: a derivative taken first, and then evaluated at a point."""

    @property
    def body(self) -> Node:
        return self.args[0]

    @property
    def variable(self) -> Variable:
        return cast("Variable", self.args[1])

    @property
    def value(self) -> Node:
        return self.args[2]

    @property
    def bound(self) -> tuple[Variable, ...]:
        return (self.variable,)

    def _settle(self) -> None:
        super()._settle()
        self.variables = merged([self.variables, self.value.variables])
        self.sources = merged([self.sources, self.value.sources])

    def _shape(self) -> Shape:
        require(self.value.shape == self.variable.shape, "a point must have its variable's shape")
        return self.body.shape


class Extremum(StrEnum):
    MIN = "min"
    MAX = "max"
    ARGMIN = "argmin"
    ARGMAX = "argmax"


class Optimum(Node):
    """An optimum of `body` over variables that run through their domains and meet the constraints.

    Assumptions say nothing of the bound variables. The arg min over several of them is their
    column. One in `Power(v, 2)`, for a positive scalar v, is the square of the one in v.
    """

    def __new__(
        cls, kind: Extremum, body: Node, over: Sequence[Node], constraints: Sequence[Relation] = ()
    ) -> Self:
        return cls._make((kind, len(over)), body, *over, *constraints)

    @property
    def kind(self) -> Extremum:
        return Extremum(self.data[0])

    @property
    def body(self) -> Node:
        return self.args[0]

    @property
    def over(self) -> tuple[Node, ...]:
        return self.args[1 : 1 + self.data[1]]

    @property
    def constraints(self) -> tuple[Relation, ...]:
        return cast("tuple[Relation, ...]", self.args[1 + self.data[1] :])

    @property
    def bound(self) -> tuple[Variable, ...]:
        return tuple(node.variables[0] for node in self.over)

    @property
    def minimises(self) -> bool:
        return self.kind in (Extremum.MIN, Extremum.ARGMIN)

    @property
    def is_point(self) -> bool:
        return self.kind in (Extremum.ARGMIN, Extremum.ARGMAX)

    def _shape(self) -> Shape:
        require(self.body.shape.is_scalar, "only a scalar has a minimum or a maximum")
        if not self.is_point:
            return SCALAR
        if len(self.over) == 1:
            return self.over[0].shape
        require(all(node.shape.is_column for node in self.over), "only columns can be stacked")
        return Shape(reduce(Size.__add__, (node.shape.rows for node in self.over)), ONE)
