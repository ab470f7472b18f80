"""Slips in powers, transposes, order, brackets and operations."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, pairwise

from olsproof.explain.places import Place, Stock, inverse, is_symbol
from olsproof.explain.slips.building import (
    ONE,
    TWO,
    Nodes,
    is_value,
    negated,
    plus,
    times,
)
from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.algebra import Negative, Plus, Power, Quotient, Root, Times, Transpose
from olsproof.language.calculus import Derivative
from olsproof.language.indexed import Entry, Iterated, Sum
from olsproof.language.nodes import Domain, Identity, Index, Node, Number, Ones, Zeros
from olsproof.language.relations import ORDERS, Relation, Sign
from olsproof.language.substitution import substitute


def exponent(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Power) and (value := al.as_rational(node.exponent)) is not None:
        for new in dict.fromkeys([Fraction(1), -value, value * 2, value / 2, value + 1, value - 1]):
            if new and (new.denominator == 1 or abs(new) * 2 == 1):
                yield _power(node.base, new)
    elif isinstance(node, Root):
        yield node.operand
    elif isinstance(node, Transpose) and node.shape.is_square:
        yield inverse(node.operand)
    elif isinstance(node, Derivative):
        variable = node.variable
        if variable.shape.is_scalar and variable.domain is Domain.POSITIVE:
            yield Derivative(node.body, Power(variable, TWO))
            yield Derivative(node.body, variable)
    elif _takes_power(place) and node.shape.is_square:
        yield Power(node, TWO) if node.shape.is_scalar else inverse(node)


def _power(base: Node, exponent: Fraction) -> Node:
    size = Number(abs(exponent))
    return base if exponent == 1 else Power(base, Negative(size) if exponent < 0 else size)


def _takes_power(place: Place) -> bool:
    node = place.node
    if isinstance(node, Times) and node.shape.is_scalar and place.parent is not None:
        return False
    bare = not isinstance(place.parent, Power) and not isinstance(node, Number | Identity | Zeros)
    return bare and is_value(node)


def wide_power(place: Place, stock: Stock) -> Nodes:
    node, args = place.node, place.node.args
    if isinstance(node, Times):
        for j, k in combinations(range(min(len(args), 8)), 2):
            run = Times(*args[j : k + 1])
            if not args[j].shape.is_scalar and not args[k].shape.is_scalar and run.shape.is_square:
                yield times(*args[:j], inverse(run), *args[k + 1 :])
    elif is_symbol(node) and node.shape.is_scalar and _takes_power(place):
        yield from (Power(node, n) for n in stock.sizes if n is not node)


def transpose(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Transpose):
        yield node.operand
    elif isinstance(node, Power) and not node.base.shape.is_scalar:
        yield Transpose(node.base)
    elif not node.shape.is_scalar and not isinstance(place.parent, Transpose):
        yield from [Transpose(node)] * (is_symbol(node) or isinstance(node, Plus | Ones))


def order(place: Place, stock: Stock) -> Nodes:
    node, args = place.node, place.node.args
    if isinstance(node, Times):
        spots = [k for k, factor in enumerate(args) if not factor.shape.is_scalar]
        for j, k in sorted(combinations(spots, 2), key=lambda pair: pair[1] - pair[0]):
            yield al.product(*args[:j], args[k], *args[j + 1 : k], args[j], *args[k + 1 :])
            if isinstance(args[j], Transpose) != isinstance(args[k], Transpose):
                left, right = _transposed(args[j]), _transposed(args[k])
                yield al.product(*args[:j], left, *args[j + 1 : k], right, *args[k + 1 :])
                yield al.product(*args[:j], right, *args[j + 1 : k], left, *args[k + 1 :])
        if len(spots) == len(args) == 2:
            yield al.product(_transposed(args[1]), args[0])
            yield al.product(args[1], _transposed(args[0]))
        if len(spots) > 3:
            yield al.product(*args[: spots[0]], *reversed(args[spots[0] :]))
    elif isinstance(node, pr.FisherF | pr.Moment) and len(args) == 2:
        yield node.func(*reversed(args))
    elif isinstance(node, Entry) and len(args) == 3:
        yield Entry(args[0], args[2], args[1])


def _transposed(node: Node) -> Node:
    return node.operand if isinstance(node, Transpose) else Transpose(node)


def brackets(place: Place, stock: Stock) -> Nodes:
    node, args = place.node, place.node.args
    if isinstance(node, Plus):
        for k, (term, after) in enumerate(pairwise(args)):
            inner = term.operand if isinstance(term, Negative) else term
            for wider in _taking_in(inner, negated(after) if inner is not term else after):
                yield plus(
                    [*args[:k], Negative(wider) if inner is not term else wider, *args[k + 2 :]]
                )
    elif isinstance(node, Sum) and isinstance(node.body, Plus):
        *kept, last = node.body.args
        if node.index not in last.indices:
            yield Plus(node.func(plus(kept), *args[1:]), last)
    elif isinstance(node, Times):
        if isinstance(args[-1], Plus):
            first, *others = args[-1].args
            yield Plus(_signed(first, lambda term: times(*args[:-1], term)), *others)
        for k, factor in enumerate(args):
            if isinstance(factor, Power | Transpose):
                for j in range(max(0, k - 3), k):
                    wide = factor.func(times(*args[j:k], factor.args[0]), *factor.args[1:])
                    yield times(*args[:j], wide, *args[k + 1 :])
    elif isinstance(node, Power | Root) and isinstance(args[0], Sum | pr.Expectation):
        yield args[0].func(node.func(args[0].args[0], *args[1:]), *args[0].args[1:])
    if isinstance(node, Sum | pr.Expectation) and isinstance(args[0], Power):
        yield Power(node.func(args[0].base, *args[1:]), args[0].exponent)


def _signed(like: Node, change: Callable[[Node], Node]) -> Node:
    """Change a term, and keep its sign in front."""
    return Negative(change(like.operand)) if isinstance(like, Negative) else change(like)


def _taking_in(term: Node, after: Node) -> Nodes:
    """`term + after`, had a bracket closed later."""
    if isinstance(term, Quotient):
        yield Quotient(term.numerator, Plus(term.divisor, after))
        yield Quotient(Plus(term.numerator, after), term.divisor)
    elif isinstance(term, Times):
        yield times(term.args[0], Plus(times(*term.args[1:]), after))
    elif isinstance(term, Sum):
        yield term.func(Plus(term.body, after), *term.args[1:])


def limits(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Iterated) and node.guards:
        yield node.func(node.body, node.index)
    elif isinstance(node, Sum) and isinstance(inner := node.body, Sum) and not inner.guards:
        distinct = Relation(Sign.NE, inner.index, node.index)
        yield node.func(inner.func(*inner.args, distinct), *node.args[1:])
    if isinstance(node, Iterated):
        for size in filter(None, map(al.as_size, stock.sizes)):
            index = Index(node.index.name, size, node.index.serial)
            yield node.func(substitute(node.body, {node.index: index}), index)


def operation(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, pr.Expectation):
        yield pr.Variance(*node.args)
    elif isinstance(node, pr.Variance):
        yield pr.Expectation(*node.args)
    elif isinstance(node, Sum) and node.shape.is_scalar:
        yield Root(node.func(Power(node.body, TWO), *node.args[1:]))
    if node.random and stock.goal.lhs.random != stock.goal.rhs.random and is_value(node):
        yield pr.Expectation(node)
    if not place.is_term:
        return
    outer = place.parent is None or isinstance(place.parent, Quotient)
    if (
        outer
        and stock.goal.sign not in ORDERS
        and node.shape.is_scalar
        and not isinstance(node, Number | Zeros)
    ):
        yield Root(node)
    if place.parent is None:
        if node.shape.is_square and not isinstance(node, Number | Zeros | Identity):
            yield Plus(ONE if node.shape.is_scalar else Identity(node.shape, "I"), Negative(node))
        if node.shape.is_scalar:
            yield al.Abs(node)
    if isinstance(node, al.Log | al.Exp):
        yield node.operand
    if not node.shape.is_scalar and stock.goal.fault:
        yield al.Trace(node)
    yield from (Sum(node, index) for index in node.indices if index in stock.goal.indices)
