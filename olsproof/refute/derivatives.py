"""Exact derivatives, by dual numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from olsproof.language.algebra import Power
from olsproof.language.calculus import Derivative
from olsproof.language.nodes import Domain, Leaf, Node, Variable
from olsproof.refute import matrices
from olsproof.refute.matrices import Value, entries, like, mapped
from olsproof.refute.polynomials import Polynomial, Powers, terms_of, with_coefficients
from olsproof.refute.scalars import UNIT, ZERO, Dual, Scalar, Unknown, integer, reciprocal

if TYPE_CHECKING:
    from olsproof.refute.evaluation import Indices, Point


def derivative(node: Derivative, point: Point, at: Indices) -> Value:
    variable, body = node.variable, node.body
    if variable.domain is Domain.NATURAL and _is_a_size(variable, body):
        raise Unknown("a derivative is taken in a size")
    value = point.value(variable, at)
    if isinstance(node.respect, Power):
        return matrices.multiply(slope(body, variable, 0, point, at), reciprocal(value + value))
    # `respect` picks and arranges entries; on their numbers it tells which, and in what shape.
    numbered = like(value, [fmpq(k) for k in range(len(entries(value)))])
    places = point.moved({variable: numbered}).value(node.respect, at)
    slopes = [slope(body, variable, integer(place), point, at) for place in entries(places)]
    if node.respect.shape.is_scalar:
        return slopes[0]
    if body.shape.is_scalar:
        return like(places, slopes)
    rows = matrices.from_rows([entries(each) for each in slopes])
    return rows.transpose() if body.shape.is_column else rows


def slope(body: Node, variable: Variable, place: int, point: Point, at: Indices) -> Value:
    """The derivative in one entry of a variable."""
    value, level = point.value(variable, at), point.depth + 2
    cells = list(entries(value))
    cells[place] = cells[place] + Dual(ZERO, UNIT, level)

    def part(number: Scalar) -> Scalar:
        if isinstance(number, Polynomial | Powers):
            return with_coefficients(part, number)
        return number.slope if isinstance(number, Dual) and number.level == level else ZERO

    return mapped(part, point.moved({variable: like(value, cells)}).value(body, at))


def is_varying(number: Scalar) -> bool:
    """Whether a derivative is being taken in it."""
    return any(isinstance(coefficient, Dual) for coefficient in terms_of(number).values())


def _is_a_size(variable: Variable, body: Node) -> bool:
    leaves = (part for part in body.walk() if isinstance(part, Leaf) and part is not variable)
    return any(variable in leaf.variables for leaf in leaves)
