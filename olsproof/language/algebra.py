"""Nodes of arithmetic and matrix algebra, each with its rule of shape."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Self

from olsproof.language.nodes import Node, Number, ShapeError, Variable, merged
from olsproof.language.shapes import ONE, SCALAR, Shape, Size


def require(holds: bool, rule: str) -> None:
    if not holds:
        raise ShapeError(rule)


class Unary(Node):
    @property
    def operand(self) -> Node:
        return self.args[0]


class Abbreviation(Node):
    """A node that stands for its `body`. Whoever computes may replace one by the other."""

    @property
    def body(self) -> Node:
        raise NotImplementedError


class Named(Abbreviation):
    """A use of a definition. `body` already has the `arguments`, if any, in their places.

    An indexed definition such as `e_i` is the vector `Named("e", Table(...))`.
    """

    def __new__(cls, name: str, body: Node, *arguments: Node) -> Self:
        return cls._make((name,), body, *arguments)

    @property
    def name(self) -> str:
        return str(self.data[0])

    @property
    def body(self) -> Node:
        return self.args[0]

    @property
    def arguments(self) -> tuple[Node, ...]:
        return self.args[1:]

    def _shape(self) -> Shape:
        return self.body.shape


class Written(Named):
    """Notation that the reader spells out, such as `x_1 + \\cdots + x_n`; `name` is all of it."""


class Plus(Node):
    """A sum of terms. A scalar term beside a column is added to every entry."""

    def _shape(self) -> Shape:
        shapes = merged([[term.shape for term in self.args]])
        if len(shapes) == 1:
            return shapes[0]
        wide = [shape for shape in shapes if not shape.is_scalar]
        require(len(wide) == 1 and wide[0].is_column, "terms of a sum must have one shape")
        return wide[0]

    @property
    def broadcasts(self) -> bool:
        return not self.fault and any(term.shape != self.shape for term in self.args)


class Negative(Unary):
    """`a - b` is `Plus(a, Negative(b))`."""

    def _shape(self) -> Shape:
        return self.operand.shape


class Times(Node):
    """A product, from left to right. A factor or partial product that is 1 x 1 scales the other."""

    def _shape(self) -> Shape:
        shape = SCALAR
        for factor in self.args:
            if shape.is_scalar:
                shape = factor.shape
            elif not factor.shape.is_scalar:
                require(
                    shape.columns == factor.shape.rows,
                    "a factor must have as many columns as the next has rows",
                )
                shape = Shape(shape.rows, factor.shape.columns)
        return shape


class Quotient(Node):
    @property
    def numerator(self) -> Node:
        return self.args[0]

    @property
    def divisor(self) -> Node:
        return self.args[1]

    def _shape(self) -> Shape:
        require(self.divisor.shape.is_scalar, "a divisor must be a scalar")
        return self.numerator.shape


class Power(Node):
    """A power of a scalar or a square matrix; the exponent -1 is the inverse.

    Unless the exponent is an integer, the base is non-negative, or positive semidefinite, and so
    is the value. Anything to the power 0 is 1, or the identity.
    """

    @property
    def base(self) -> Node:
        return self.args[0]

    @property
    def exponent(self) -> Node:
        return self.args[1]

    def _shape(self) -> Shape:
        require(self.exponent.shape.is_scalar, "an exponent must be a scalar")
        require(self.base.shape.is_square, "only a square matrix has an inverse or a power")
        return self.base.shape


class Transpose(Unary):
    def _shape(self) -> Shape:
        return self.operand.shape.transposed


class Trace(Unary):
    def _shape(self) -> Shape:
        require(self.operand.shape.is_square, "only a square matrix has a trace")
        return SCALAR


class Determinant(Unary):
    def _shape(self) -> Shape:
        require(self.operand.shape.is_square, "only a square matrix has a determinant")
        return SCALAR


class Rank(Unary):
    pass


class Diagonal(Unary):
    """The diagonal matrix with the entries of a column."""

    def _shape(self) -> Shape:
        require(self.operand.shape.is_column, "a diagonal matrix is made from a column")
        return Shape(self.operand.shape.rows, self.operand.shape.rows)


class ScalarFunction(Unary):
    def _shape(self) -> Shape:
        require(self.operand.shape.is_scalar, "this function takes a scalar")
        return SCALAR


class Abs(ScalarFunction):
    pass


class Exp(ScalarFunction):
    pass


class Log(ScalarFunction):
    """The natural logarithm."""


class Root(Unary, Abbreviation):
    """The square root."""

    @property
    def body(self) -> Node:
        return Power(self.operand, Number(Fraction(1, 2)))

    def _shape(self) -> Shape:
        require(self.operand.shape.is_square, "only a scalar or a square matrix has a root")
        return self.operand.shape


class Norm(Unary):
    """The root of the sum of the squared entries."""


class Blocks(Node):
    """A matrix of blocks, which may be scalars. A tuple `(a, b)` is a column of them."""

    def __new__(cls, rows: Sequence[Sequence[Node]]) -> Self:
        return cls._make((tuple(map(len, rows)),), *(block for row in rows for block in row))

    @property
    def rows(self) -> tuple[tuple[Node, ...], ...]:
        blocks = iter(self.args)
        return tuple(tuple(next(blocks) for _ in range(width)) for width in self.data[0])

    @property
    def heights(self) -> tuple[Size, ...]:
        return tuple(row[0].shape.rows for row in self.rows)

    @property
    def widths(self) -> tuple[Size, ...]:
        return tuple(block.shape.columns for block in self.rows[0])

    def _shape(self) -> Shape:
        heights, widths = self.heights, self.widths
        for height, row in zip(heights, self.rows, strict=True):
            require(
                [block.shape for block in row] == [Shape(height, width) for width in widths],
                "blocks must line up in rows and columns",
            )
        return Shape(reduce(Size.__add__, heights), reduce(Size.__add__, widths))


def product(*factors: Node) -> Node:
    """Multiply as a reader would: in `A x' y` the inner product is a scalar that scales A."""
    plain = Times(*factors) if len(factors) > 1 else factors[0]
    if plain.fault and plain.fault.node is plain:
        for start, first in enumerate(factors):
            if first.shape.is_row and not first.shape.is_scalar:
                for end in range(start + 2, len(factors) + 1):
                    run = Times(*factors[start:end])
                    if not run.fault and run.shape.is_scalar:
                        grouped = product(*factors[:start], run, *factors[end:])
                        return plain if grouped.fault else grouped
    return plain


def as_rational(node: Node) -> Fraction | None:
    """The value of a literal such as `-1` or `1/2`."""
    match node:
        case Number():
            return node.value
        case Negative():
            value = as_rational(node.operand)
            return None if value is None else -value
        case Quotient():
            top, bottom = as_rational(node.numerator), as_rational(node.divisor)
            return top / bottom if top is not None and bottom else None
        case Named():
            return as_rational(node.body)
    return None


def as_size(node: Node) -> Size | None:
    """The size that a formula such as `p + 1` spells, if it is one."""
    match node:
        case Number() if node.value.denominator == 1:
            return Size.of(int(node.value))
        case Variable() if node.domain == "natural" and node.shape.is_scalar and not node.random:
            return Size.of(node)
        case Named():
            return as_size(node.body)
        case Negative() | Plus() | Times():
            sizes = [size for size in map(as_size, node.args) if size is not None]
            if len(sizes) < len(node.args):
                return None
            if isinstance(node, Negative):
                return sizes[0] * -1
            if isinstance(node, Plus):
                return reduce(Size.__add__, sizes)
            *literals, last = sorted(sizes, key=lambda size: size.literal is None)
            if all(size.literal is not None for size in literals):
                return reduce(lambda size, literal: size * literal.constant, literals, last)
    return None


def size_node(size: Size) -> Node:
    """A size as a scalar formula."""
    parts: list[tuple[int, Node]] = [(count, variable) for variable, count in size.terms]
    if size.constant or not parts:
        parts.append((size.constant, Number(1)))
    terms: list[Node] = []
    for count, unit in sorted(parts, key=lambda part: part[0] < 0):
        if unit is Number(1):
            term: Node = Number(abs(count))
        else:
            term = unit if abs(count) == 1 else Times(Number(abs(count)), unit)
        terms.append(Negative(term) if count < 0 else term)
    return Plus(*terms) if len(terms) > 1 else terms[0]


def column(size: Size) -> Shape:
    return Shape(size, ONE)
