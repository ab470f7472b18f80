"""Slips in which one name, index or law stands for another, or a matrix was lost."""

from __future__ import annotations

from olsproof.explain.places import Place, Stock, is_symbol
from olsproof.explain.slips.building import (
    ONE,
    Nodes,
    factors_of,
    freedoms_of,
    times,
)
from olsproof.language import probability as pr
from olsproof.language.algebra import Named, Plus
from olsproof.language.calculus import Derivative
from olsproof.language.indexed import Entry, Mean
from olsproof.language.nodes import Domain, Identity, Index, Number, Variable, Zeros


def symbol(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Entry):
        yield from (Entry(s, *node.args[1:]) for s in stock.symbols if s.shape == node.base.shape)
        for k, position in enumerate(node.args[1:], 1):
            for index in place.indices:
                if isinstance(position, Index) and index.size == position.size:
                    yield Entry(*node.args[:k], index, *node.args[k + 1 :])
    elif isinstance(node, Mean):
        yield from (Mean(s) for s in stock.columns if s.shape == node.operand.shape)
    elif isinstance(node, Derivative) and isinstance(node.respect, Variable):
        others = (v for v in node.body.variables if v.domain is not Domain.NATURAL)
        yield from (Derivative(node.body, other) for other in others)
    elif _stands_for_symbol(place) and node not in stock.sizes:
        kin = stock.scalars if node.shape.is_scalar else stock.symbols
        loose = stock.goal.fault is not None and not node.shape.is_scalar
        yield from (s for s in kin if s.shape == node.shape or (loose and not s.shape.is_scalar))


def argument(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Named):
        for k, old in enumerate(node.arguments):
            like = (s for s in stock.symbols if s.shape == old.shape and s not in stock.sizes)
            calls = (
                stock.call(node, [*node.arguments[:k], s, *node.arguments[k + 1 :]]) for s in like
            )
            yield from (call for call in calls if call is not None)


def _stands_for_symbol(place: Place) -> bool:
    mean = isinstance(place.parent, pr.TwoMoments) and not place.node.args
    return mean or is_symbol(place.node) or isinstance(place.node, Identity)


def bar(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Entry) and node.base.shape.is_column:
        yield from (mean for mean in stock.written if isinstance(mean, Mean))
        yield Mean(node.base)
    elif isinstance(node, Mean):
        like = [s for s in stock.columns if s.shape == node.operand.shape]
        indices = [index for index in place.indices if index.size == node.operand.shape.rows]
        yield from (Entry(s, index) for s in (node.operand, *like) for index in indices)


def law(place: Place, stock: Stock) -> Nodes:
    if isinstance(place.node, pr.Normal) and place.node.shape.is_scalar:
        yield from map(pr.StudentT, freedoms_of(stock))
    elif isinstance(place.node, pr.StudentT):
        yield pr.Normal(Number(0), ONE)


def matrix(place: Place, stock: Stock) -> Nodes:
    node = place.node
    factors = factors_of(node)
    scalars = all(f.shape.is_scalar for f in factors) and not stock.misshapen
    if not place.is_term or isinstance(node, Zeros | Identity) or scalars:
        return
    if isinstance(place.parent, Plus) and node.shape.is_scalar:
        squares = (
            t.shape for t in place.parent.args if t.shape.is_square and not t.shape.is_scalar
        )
        yield from (times(node, Identity(shape, "I")) for shape in squares)
    for k in range(len(factors) + 1):
        before = [f.shape.columns for f in factors[:k] if not f.shape.is_scalar][-1:]
        after = [f.shape.rows for f in factors[k:] if not f.shape.is_scalar][:1]
        if k == len(factors) or not factors[k].shape.is_scalar:
            for new in stock.matrices:
                if before in ([], [new.shape.rows]) and after in ([], [new.shape.columns]):
                    yield times(*factors[:k], new, *factors[k:])
