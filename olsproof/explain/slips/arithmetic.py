"""Slips of sign, number and scale, and lost or stray terms."""

from __future__ import annotations

from olsproof.explain.places import Place, Stock, zero
from olsproof.explain.slips.building import (
    ONE,
    TWO,
    Nodes,
    divided,
    factors_of,
    freedoms_of,
    negated,
    plus,
    times,
)
from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.algebra import Negative, Plus, Power, Quotient, Times
from olsproof.language.nodes import Identity, Node, Number, Ones, Variable, Zeros
from olsproof.language.relations import ORDERS, Sign
from olsproof.language.shapes import Shape


def sign(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Plus) and (stock.goal.sign not in ORDERS or place.parent is None):
        for k, term in reversed(list(enumerate(node.args))):
            yield Plus(*node.args[:k], negated(term), *node.args[k + 1 :])
        yield Plus(*map(negated, node.args))
    elif place.parent is None or isinstance(place.parent, al.Exp | pr.Normal):
        yield from [negated(node)] * (not isinstance(node, pr.Law | pr.Conditional | Zeros))


def number(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Quotient) and len(below := factors_of(node.divisor)) > 1:
        yield from [Quotient(node.numerator, times(*below[1:]))] * isinstance(below[0], Number)
    elif isinstance(node, Number) and node.value.denominator == 1:
        values = [node.value + 1, node.value - 1, node.value * 2]
        yield from (Number(v) for v in values if v > 1 or (v == 1 and not _scales(place)))
        yield from stock.sizes
    elif isinstance(node, Times) and isinstance(node.args[0], Number):
        yield times(*node.args[1:])
    elif isinstance(node, Zeros) and node.shape.is_square:
        yield Identity(node.shape, "I")


def _scales(place: Place) -> bool:
    return isinstance(place.parent, Times) or (
        isinstance(place.parent, Quotient) and place.path[-1] == 1
    )


def size(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if node in stock.sizes:
        others = [other for other in stock.sizes if other is not node]
        yield from others
        if not isinstance(place.parent, Negative):
            yield from (Plus(node, Negative(less)) for less in (ONE, TWO, *others))
            yield Plus(node, ONE)
            yield from (Plus(other, Negative(node)) for other in others)
    elif isinstance(node, Identity | Ones) and stock.goal.fault:
        for n in filter(None, map(al.as_size, stock.sizes)):
            label = f"{node.label.partition('_')[0] or 'I'}_{n}"
            yield type(node)(Shape(n, n) if isinstance(node, Identity) else al.column(n), label)


def fraction(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Quotient):
        top, bottom = node.args
        yield bottom if top is ONE else Quotient(bottom, top)
        yield times(bottom, top)
        yield top
    elif isinstance(node, Times):
        for k, factor in enumerate(node.args):
            if factor.shape.is_scalar and not isinstance(factor, Quotient):
                yield divided(times(*node.args[:k], *node.args[k + 1 :]), factor)


def constant(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if _gains_scalars(place):
        for factor in (TWO, *stock.sizes):
            yield from _scaled(node, factor)


def _scaled(node: Node, factor: Node) -> Nodes:
    """The term times and over the factor, unless it has that factor already."""
    factors = factors_of(node)
    numbers = isinstance(factors[0], Number)
    base = factor.base if isinstance(factor, Power) else factor
    if base not in factors and factor not in factors and not (numbers and factor is TWO):
        if isinstance(node, Quotient):
            yield Quotient(times(factor, node.numerator), node.divisor)
        else:
            yield times(*factors[:numbers], factor, *factors[numbers:])
        yield divided(node, factor)


def _gains_scalars(place: Place) -> bool:
    """A factor is tried once for each term, and not again on each of the term's parts."""
    outer = place.parent is None or isinstance(place.parent, Plus | Negative | pr.Law)
    return outer and place.is_term and not isinstance(place.node, Zeros)


def scalar(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if _gains_scalars(place):
        freedoms = freedoms_of(stock)
        scalars = [s for s in stock.scalars if stock.goal.random or not s.random]
        squares = [Power(s, TWO) for s in scalars if isinstance(s, Variable)]
        for factor in (*squares, *scalars, *(freedoms if place.parent is None else ())):
            yield from _scaled(node, factor)


def signed_factor(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if place.parent is None and stock.goal.sign is Sign.EQ and not isinstance(node, Zeros):
        term = negated(node) if isinstance(node, Negative) else node
        for factor in (TWO, *stock.sizes):
            yield from (new if term is not node else Negative(new) for new in _scaled(term, factor))


def lost_term(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if (isinstance(node, Plus) or place.parent is None) and not isinstance(node, Zeros | pr.Law):
        terms = node.args if isinstance(node, Plus) else (node,)
        for new in stock.terms:
            if new.shape == node.shape and all(index in place.indices for index in new.indices):
                yield from (
                    Plus(*terms, term) for term in (new, Negative(new)) if term not in terms
                )


def dropped(place: Place, stock: Stock) -> Nodes:
    node, args = place.node, place.node.args
    if isinstance(node, Times):
        for length in range(1, min(len(args), 5)):
            for k in range(len(args) - length + 1):
                yield times(*args[:k], *args[k + length :])
    elif isinstance(node, Plus):
        yield from (plus([*args[:k], *args[k + 1 :]]) for k in range(len(args)))


def vanishing(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if place.parent is None and isinstance(node, Number | Identity):
        yield zero(node.shape)
