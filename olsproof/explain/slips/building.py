"""Put formulas together as a person would write them, without needless brackets or ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from olsproof.explain.places import Stock
from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.algebra import Negative, Plus, Quotient, Times
from olsproof.language.indexed import Sum
from olsproof.language.nodes import Node, Number

Nodes = Iterator[Node]
ONE, TWO = Number(1), Number(2)


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.args if isinstance(node, Times) else (node,)


def times(*parts: Node) -> Node:
    factors = [factor for part in parts for factor in factors_of(part) if factor is not ONE]
    return al.product(*factors) if factors else ONE


def plus(terms: Sequence[Node]) -> Node:
    return Plus(*terms) if len(terms) > 1 else terms[0]


def negated(node: Node) -> Node:
    return node.operand if isinstance(node, Negative) else Negative(node)


def divided(node: Node, divisor: Node) -> Node:
    if isinstance(node, Quotient):
        return Quotient(node.numerator, times(divisor, node.divisor))
    if isinstance(node, Times) and isinstance(node.args[0], Quotient):
        return times(divided(node.args[0], divisor), *node.args[1:])
    simple = node.shape.is_scalar and not isinstance(node, Sum)
    return Quotient(node, divisor) if simple else times(Quotient(ONE, divisor), node)


def is_value(node: Node) -> bool:
    return not isinstance(node, pr.Law | pr.Conditional | Negative)


def freedoms_of(stock: Stock) -> list[Node]:
    lost = (ONE, TWO, *stock.sizes)
    return [Plus(n, Negative(k)) for n in stock.sizes for k in lost if k is not n]
