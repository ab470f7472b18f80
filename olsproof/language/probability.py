"""Nodes for moments and laws."""

from __future__ import annotations

from olsproof.language.algebra import Abbreviation, Quotient, Root, Times, require
from olsproof.language.nodes import Node, merged
from olsproof.language.shapes import SCALAR, Shape


class Moment(Node):
    """Its first `arity` arguments are the operands; it is conditional on those after them."""

    arity = 1

    @property
    def operands(self) -> tuple[Node, ...]:
        return self.args[: self.arity]

    @property
    def given(self) -> tuple[Node, ...]:
        return self.args[self.arity :]

    def _settle(self) -> None:
        super()._settle()
        if self.given and any(operand.random for operand in self.operands):
            self.sources = merged(node.sources for node in self.given)
        else:
            self.sources = ()


class Expectation(Moment):
    def _shape(self) -> Shape:
        return self.args[0].shape


class Covariance(Moment):
    """The cross-covariance of two columns or scalars."""

    arity = 2

    def _shape(self) -> Shape:
        left, right = (operand.shape for operand in self.operands)
        require(left.is_column and right.is_column, "a covariance takes scalars or columns")
        return Shape(left.rows, right.rows)


class Variance(Moment, Abbreviation):
    @property
    def body(self) -> Node:
        return Covariance(self.args[0], *self.args)

    def _shape(self) -> Shape:
        shape = self.args[0].shape
        require(shape.is_column, "a variance takes a scalar or a column")
        return Shape(shape.rows, shape.rows)


class Correlation(Moment, Abbreviation):
    arity = 2

    @property
    def body(self) -> Node:
        deviations = (Root(Variance(operand, *self.given)) for operand in self.operands)
        return Quotient(Covariance(*self.args), Times(*deviations))

    def _shape(self) -> Shape:
        require(all(x.shape.is_scalar for x in self.operands), "a correlation takes two scalars")
        return SCALAR


class Conditional(Node):
    """`u | X` on the left of `~`."""

    @property
    def operand(self) -> Node:
        return self.args[0]

    @property
    def given(self) -> tuple[Node, ...]:
        return self.args[1:]

    def _shape(self) -> Shape:
        return self.operand.shape


class Law(Node):
    """The right side of `~`. Its shape is that of a quantity with this law."""


class TwoMoments(Law):
    """`(mean, variance)`: any law with these two moments."""

    @property
    def mean(self) -> Node:
        return self.args[0]

    @property
    def variance(self) -> Node:
        return self.args[1]

    def _shape(self) -> Shape:
        rows = self.mean.shape.rows
        require(
            self.mean.shape.is_column and self.variance.shape == Shape(rows, rows),
            "a law needs a column as its mean and a square variance of the same size",
        )
        return self.mean.shape


class Normal(TwoMoments):
    """The normal law, which may be degenerate."""


class Sampling(Law):
    """A central law whose arguments are its degrees of freedom."""

    def _shape(self) -> Shape:
        require(all(arg.shape.is_scalar for arg in self.args), "degrees of freedom are scalars")
        return SCALAR


class ChiSquared(Sampling):
    pass


class StudentT(Sampling):
    pass


class FisherF(Sampling):
    pass
