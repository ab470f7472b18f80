"""Derivatives as formulas. They are taken before any assumption is used."""

from __future__ import annotations

from functools import lru_cache

from olsproof.language.algebra import (
    Abbreviation,
    Abs,
    Blocks,
    Determinant,
    Diagonal,
    Exp,
    Log,
    Negative,
    Norm,
    Plus,
    Power,
    Quotient,
    Times,
    Trace,
    Transpose,
    as_rational,
)
from olsproof.language.calculus import At, Derivative
from olsproof.language.indexed import Entry, Product, Sum, Table, fresh_index
from olsproof.language.nodes import Identity, Index, Node, Number, Variable, Whole, Zeros
from olsproof.language.probability import Covariance, Expectation, Moment
from olsproof.language.shapes import ONE, Shape, Size
from olsproof.language.substitution import substitute
from olsproof.prove.work import MOST_DEGREE, OutOfWork, Stuck


def squared_length(node: Node) -> Node:
    return Trace(Times(Transpose(node), node))


def without_root(power: Power) -> Node | None:
    """An even power of a norm or a modulus, as a polynomial."""
    base, exponent = power.base, as_rational(power.exponent)
    if isinstance(base, Norm | Abs) and exponent is not None and exponent % 2 == 0:
        return Power(squared_length(base.operand), Number(exponent / 2))
    return None


def evaluated(node: Node, values: dict[Node, Node]) -> Node:
    """Substitute a point. A random one may not enter a moment, where it would be averaged."""
    if any(value.random for value in values.values()) and any(
        isinstance(part, Moment) and any(variable in values for variable in part.variables)
        for part in node.walk()
    ):
        raise Stuck("a moment evaluated at a random point")
    return substitute(node, values)


@lru_cache(maxsize=1 << 12)
def worked_out(node: Node) -> Node:
    """The same formula with every derivative taken."""
    if isinstance(node, At):
        return evaluated(worked_out(node.body), {node.variable: worked_out(node.value)})
    if isinstance(node, Derivative):
        return _derivative(worked_out(node.body), node.respect, node.variable)
    return node.func(*map(worked_out, node.args)) if node.args else node


def _unit(position: Node, size: Size) -> Node:
    return Number(1) if size == ONE else Entry(Identity(Shape(size, size)), Whole(), position)


def _derivative(body: Node, respect: Node, variable: Variable) -> Node:
    rows, columns = variable.shape
    if isinstance(respect, Power):
        return Quotient(_derivative(body, variable, variable), Times(Number(2), variable))
    if respect.shape.is_scalar:
        i, j = respect.positions if isinstance(respect, Entry) else (Number(1), Number(1))
        direction = Times(_unit(i, rows), Transpose(_unit(j, columns)))
        return Differential(variable, direction).or_zero(body)
    if isinstance(respect, Entry):
        raise Stuck("a derivative in a row or a column of a matrix")
    i = fresh_index(Index("direction", rows), body)
    j = fresh_index(Index("direction", columns), body, i)
    if ONE not in variable.shape:
        whole = Table(_derivative(body, Entry(variable, i, j), variable), i, j)
        return whole if respect is variable else Transpose(whole)
    k = i if variable.shape.is_column else j
    slope = _derivative(body, Entry(variable, k), variable)
    if body.shape.is_scalar:
        return Table(slope, k) if respect.shape.is_column else Transpose(Table(slope, k))
    unit = _unit(k, k.size)
    return Sum(Times(slope, Transpose(unit)) if body.shape.is_column else Times(unit, slope), k)


class Differential:
    """The derivative along one direction. None stands for 0."""

    def __init__(self, variable: Variable, direction: Node) -> None:
        self.variable = variable
        self.direction = direction
        self._done: dict[Node, Node | None] = {}

    def of(self, node: Node) -> Node | None:
        if self.variable not in node.variables:
            return None
        if node not in self._done:
            self._done[node] = self.direction if node is self.variable else self._rule(node)
        return self._done[node]

    def or_zero(self, node: Node) -> Node:
        change = self.of(node)
        return Zeros(node.shape) if change is None else change

    def _rule(self, node: Node) -> Node:
        d = self.or_zero
        if isinstance(node, Moment) and self.variable.random:
            raise Stuck("a moment's derivative in a random quantity")
        if any(index in self.direction.indices for index in node.bound):
            apart: dict[Node, Node] = {}
            for index in node.bound:
                if isinstance(index, Index):
                    apart[index] = fresh_index(index, self.direction, *node.args, *apart.values())
            node = node.func(*(substitute(arg, apart) for arg in node.args))
        if any(self.variable in index.variables for index in node.bound):
            raise Stuck("a derivative in a size")
        match node:
            case Abbreviation():
                return d(node.body)
            case Plus() | Negative() | Transpose() | Trace() | Diagonal() | Blocks():
                return node.func(*map(d, node.args))
            case Entry() | Sum() | Table() | Expectation() if not self._moves(node.args[1:]):
                return node.func(d(node.args[0]), *node.args[1:])
            case Times():
                return self._product_rule(node, len(node.args))
            case Covariance() if not self._moves(node.given):
                return self._product_rule(node, 2)
            case Quotient():
                top, bottom = node.args
                if self.of(bottom) is None:
                    return Quotient(d(top), bottom)
                return Quotient(Plus(d(top), Negative(Times(node, d(bottom)))), bottom)
            case Power():
                return self._power_rule(node)
            case Exp():
                return Times(node, d(node.operand))
            case Log():
                return Quotient(d(node.operand), node.operand)
            case Norm() | Abs():
                return Quotient(Trace(Times(Transpose(node.operand), d(node.operand))), node)
            case Determinant():
                return Times(node, Trace(Times(Power(node.operand, Number(-1)), d(node.operand))))
            case Product() if not self._moves(node.guards):
                return Times(node, Sum(Quotient(d(node.body), node.body), node.index, *node.guards))
        raise Stuck("a formula with no rule of differentiation")

    def _moves(self, nodes: tuple[Node, ...]) -> bool:
        return any(self.variable in node.variables for node in nodes)

    def _product_rule(self, node: Node, factors: int) -> Node:
        args = node.args
        changes = [(k, self.of(args[k])) for k in range(factors)]
        return Plus(*(node.func(*args[:k], c, *args[k + 1 :]) for k, c in changes if c is not None))

    def _power_rule(self, node: Power) -> Node:
        if (polynomial := without_root(node)) is not None:
            return self.or_zero(polynomial)
        base, exponent = node.args
        change, literal = self.or_zero(base), as_rational(exponent)
        if literal == 0:
            return Zeros(node.shape)
        if base.shape.is_scalar:
            if self.of(exponent) is not None:
                return self.or_zero(Exp(Times(exponent, Log(base))))
            lower = Plus(exponent, Number(-1)) if literal is None else Number(literal - 1)
            return Times(exponent, Power(base, lower), change)
        if literal is None or literal.denominator != 1:
            raise Stuck("the derivative of a matrix root")
        if literal == -1:
            return Negative(Times(node, change, node))
        if abs(literal) > MOST_DEGREE:
            raise OutOfWork
        factor = base if literal > 0 else Power(base, Number(-1))
        return self.or_zero(Times(*[factor] * abs(int(literal))))
