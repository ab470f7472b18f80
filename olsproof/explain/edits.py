"""The slips that people make, each as the small changes at one place that would undo it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

from olsproof.explain.places import Place, Stock, inverse, is_symbol
from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.algebra import Negative, Plus, Power, Quotient, Root, Times, Transpose
from olsproof.language.calculus import Derivative
from olsproof.language.indexed import Entry, Mean, Sum
from olsproof.language.nodes import Domain, Identity, Index, Node, Number, Ones, Variable, Zeros
from olsproof.language.relations import ORDERS
from olsproof.language.shapes import Shape

Nodes = Iterator[Node]
ONE, TWO = Number(1), Number(2)


def _factors(node: Node) -> tuple[Node, ...]:
    return node.args if isinstance(node, Times) else (node,)


def _times(*parts: Node) -> Node:
    factors = [factor for part in parts for factor in _factors(part) if factor is not ONE]
    return al.product(*factors) if factors else ONE


def _plus(terms: Sequence[Node]) -> Node:
    return Plus(*terms) if len(terms) > 1 else terms[0]


def _negated(node: Node) -> Node:
    return node.operand if isinstance(node, Negative) else Negative(node)


def _signed(like: Node, change: Callable[[Node], Node]) -> Node:
    """Change a term, and keep its sign in front."""
    return Negative(change(like.operand)) if isinstance(like, Negative) else change(like)


def _power(base: Node, exponent: Fraction) -> Node:
    size = Number(abs(exponent))
    return base if exponent == 1 else Power(base, Negative(size) if exponent < 0 else size)


def _is_value(node: Node) -> bool:
    return not isinstance(node, pr.Law | pr.Conditional | Negative)


def sign(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Plus) and (stock.goal.sign not in ORDERS or place.parent is None):
        for k, term in enumerate(node.args):
            yield Plus(*node.args[:k], _negated(term), *node.args[k + 1 :])
        yield Plus(*map(_negated, node.args))
    elif place.parent is None or isinstance(place.parent, al.Exp | pr.Normal):
        yield from [_negated(node)] * (not isinstance(node, pr.Law | pr.Conditional | Zeros))


def number(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Number) and node.value.denominator == 1:
        values = [node.value + 1, node.value - 1, node.value * 2]
        yield from (Number(v) for v in values if v > 1 or (v == 1 and not _scales(place)))
        yield from stock.sizes
    elif isinstance(node, Times) and isinstance(node.args[0], Number):
        yield _times(*node.args[1:])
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
    elif isinstance(node, Identity | Ones) and stock.goal.fault:
        for n in filter(None, map(al.as_size, stock.sizes)):
            label = f"{node.label.partition('_')[0] or 'I'}_{n}"
            yield type(node)(Shape(n, n) if isinstance(node, Identity) else al.column(n), label)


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


def _takes_power(place: Place) -> bool:
    node = place.node
    if isinstance(node, Times) and node.shape.is_scalar and place.parent is not None:
        return False
    bare = not isinstance(place.parent, Power) and not isinstance(node, Number | Identity | Zeros)
    return bare and _is_value(node)


def transpose(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Transpose):
        yield node.operand
    elif isinstance(node, Power) and not node.base.shape.is_scalar:
        yield Transpose(node.base)
    elif not node.shape.is_scalar and not isinstance(place.parent, Transpose):
        yield from [Transpose(node)] * (is_symbol(node) or isinstance(node, Plus | Ones))


def fraction(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Quotient):
        top, bottom = node.args
        yield bottom if top is ONE else Quotient(bottom, top)
        yield _times(bottom, top)
        yield top
    elif isinstance(node, Times):
        for k, factor in enumerate(node.args):
            if factor.shape.is_scalar and not isinstance(factor, Quotient):
                yield _divided(_times(*node.args[:k], *node.args[k + 1 :]), factor)


def dropped(place: Place, stock: Stock) -> Nodes:
    node, args = place.node, place.node.args
    if isinstance(node, Times):
        for length in range(1, min(len(args), 5)):
            for k in range(len(args) - length + 1):
                yield _times(*args[:k], *args[k + length :])
    elif isinstance(node, Plus):
        yield from (_plus([*args[:k], *args[k + 1 :]]) for k in range(len(args)))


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
        if len(spots) > 3:
            yield al.product(*args[: spots[0]], *reversed(args[spots[0] :]))
    elif isinstance(node, pr.FisherF | pr.Covariance) and len(args) == 2:
        yield node.func(*reversed(args))
    elif isinstance(node, Entry) and len(args) == 3:
        yield Entry(args[0], args[2], args[1])


def _transposed(node: Node) -> Node:
    return node.operand if isinstance(node, Transpose) else Transpose(node)


def constant(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if _gains_scalars(place):
        for factor in (TWO, *stock.sizes):
            yield from _scaled(node, factor)


def _scaled(node: Node, factor: Node) -> Nodes:
    """The term times and over the factor, unless it has that factor already."""
    factors = _factors(node)
    numbers = isinstance(factors[0], Number)
    base = factor.base if isinstance(factor, Power) else factor
    if base not in factors and factor not in factors and not (numbers and factor is TWO):
        yield _times(*factors[:numbers], factor, *factors[numbers:])
        yield _divided(node, factor)


def _gains_scalars(place: Place) -> bool:
    """A factor is tried once for each term, and not again on each of the term's parts."""
    outer = place.parent is None or isinstance(place.parent, Plus | Negative | pr.Law)
    return outer and place.is_term and not isinstance(place.node, Zeros)


def _divided(node: Node, divisor: Node) -> Node:
    if isinstance(node, Quotient):
        return Quotient(node.numerator, _times(divisor, node.divisor))
    simple = node.shape.is_scalar and not isinstance(node, Sum)
    return Quotient(node, divisor) if simple else _times(Quotient(ONE, divisor), node)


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
    elif (is_symbol(node) or isinstance(node, Identity)) and node not in stock.sizes:
        kin = stock.scalars if node.shape.is_scalar else stock.symbols
        loose = stock.goal.fault is not None and not node.shape.is_scalar
        yield from (s for s in kin if s.shape == node.shape or (loose and not s.shape.is_scalar))


def bar(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, Entry) and node.base.shape.is_column:
        yield Mean(node.base)
        yield from (mean for mean in stock.written if isinstance(mean, Mean))
    elif isinstance(node, Mean):
        like = [s for s in stock.columns if s.shape == node.operand.shape]
        indices = [index for index in place.indices if index.size == node.operand.shape.rows]
        yield from (Entry(s, index) for s in (node.operand, *like) for index in indices)


def law(place: Place, stock: Stock) -> Nodes:
    if isinstance(place.node, pr.Normal) and place.node.shape.is_scalar:
        yield from map(pr.StudentT, _freedoms(stock))
    elif isinstance(place.node, pr.StudentT):
        yield pr.Normal(Number(0), ONE)


def _freedoms(stock: Stock) -> list[Node]:
    lost = (ONE, TWO, *stock.sizes)
    return [Plus(n, Negative(k)) for n in stock.sizes for k in lost if k is not n]


def wide_power(place: Place, stock: Stock) -> Nodes:
    node, args = place.node, place.node.args
    if isinstance(node, Times):
        for j, k in combinations(range(min(len(args), 8)), 2):
            run = Times(*args[j : k + 1])
            if not args[j].shape.is_scalar and not args[k].shape.is_scalar and run.shape.is_square:
                yield _times(*args[:j], inverse(run), *args[k + 1 :])
    elif is_symbol(node) and node.shape.is_scalar and _takes_power(place):
        yield from (Power(node, n) for n in stock.sizes if n is not node)


def matrix(place: Place, stock: Stock) -> Nodes:
    node = place.node
    factors = _factors(node)
    scalars = all(f.shape.is_scalar for f in factors) and not stock.misshapen
    if not place.is_term or isinstance(node, Zeros | Identity) or scalars:
        return
    for k in range(len(factors) + 1):
        before = [f.shape.columns for f in factors[:k] if not f.shape.is_scalar][-1:]
        after = [f.shape.rows for f in factors[k:] if not f.shape.is_scalar][:1]
        if k == len(factors) or not factors[k].shape.is_scalar:
            for new in stock.matrices:
                if before in ([], [new.shape.rows]) and after in ([], [new.shape.columns]):
                    yield _times(*factors[:k], new, *factors[k:])


def brackets(place: Place, stock: Stock) -> Nodes:
    node, args = place.node, place.node.args
    if isinstance(node, Plus):
        for k, (term, after) in enumerate(pairwise(args)):
            inner = term.operand if isinstance(term, Negative) else term
            for wider in _taking_in(inner, _negated(after) if inner is not term else after):
                yield _plus(
                    [*args[:k], Negative(wider) if inner is not term else wider, *args[k + 2 :]]
                )
    elif isinstance(node, Sum) and isinstance(node.body, Plus):
        *kept, last = node.body.args
        if node.index not in last.indices:
            yield Plus(node.func(_plus(kept), *args[1:]), last)
    elif isinstance(node, Times):
        if isinstance(args[-1], Plus):
            first, *others = args[-1].args
            yield Plus(_signed(first, lambda term: _times(*args[:-1], term)), *others)
        for k, factor in enumerate(args):
            if isinstance(factor, Power | Transpose):
                for j in range(max(0, k - 3), k):
                    wide = factor.func(_times(*args[j:k], factor.args[0]), *factor.args[1:])
                    yield _times(*args[:j], wide, *args[k + 1 :])
    elif isinstance(node, Power | Root) and isinstance(args[0], Sum | pr.Expectation):
        yield args[0].func(node.func(args[0].args[0], *args[1:]), *args[0].args[1:])
    if isinstance(node, Sum | pr.Expectation) and isinstance(args[0], Power):
        yield Power(node.func(args[0].base, *args[1:]), args[0].exponent)


def _taking_in(term: Node, after: Node) -> Nodes:
    """`term + after`, had a bracket closed later."""
    if isinstance(term, Quotient):
        yield Quotient(term.numerator, Plus(term.divisor, after))
        yield Quotient(Plus(term.numerator, after), term.divisor)
    elif isinstance(term, Times):
        yield _times(term.args[0], Plus(_times(*term.args[1:]), after))
    elif isinstance(term, Sum):
        yield term.func(Plus(term.body, after), *term.args[1:])


def scalar(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if _gains_scalars(place):
        freedoms = _freedoms(stock)
        scalars = [s for s in stock.scalars if stock.goal.random or not s.random]
        squares = [Power(s, TWO) for s in scalars if isinstance(s, Variable)]
        for factor in (*squares, *scalars, *(freedoms if place.parent is None else ())):
            yield from _scaled(node, factor)


def operation(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if isinstance(node, pr.Expectation):
        yield pr.Variance(*node.args)
    elif isinstance(node, pr.Variance):
        yield pr.Expectation(*node.args)
    elif isinstance(node, Sum) and node.shape.is_scalar:
        yield Root(node.func(Power(node.body, TWO), *node.args[1:]))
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
        if node.random:
            yield pr.Expectation(node)
        if node.shape.is_square and not isinstance(node, Number | Zeros | Identity):
            yield Plus(ONE if node.shape.is_scalar else Identity(node.shape, "I"), Negative(node))
        if node.shape.is_scalar:
            yield al.Abs(node)
    if not node.shape.is_scalar and stock.goal.fault:
        yield al.Trace(node)
    yield from (Sum(node, index) for index in node.indices if index in stock.goal.indices)


def lost_term(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if (isinstance(node, Plus) or place.parent is None) and not isinstance(node, Zeros | pr.Law):
        terms = node.args if isinstance(node, Plus) else (node,)
        for new in stock.terms:
            if new.shape == node.shape and all(index in place.indices for index in new.indices):
                yield from (
                    Plus(*terms, term) for term in (new, Negative(new)) if term not in terms
                )


def vanishing(place: Place, stock: Stock) -> Nodes:
    node = place.node
    if place.parent is None and isinstance(node, Number | Identity):
        yield Number(0) if node.shape.is_scalar else Zeros(node.shape, "0")


class Slip(NamedTuple):
    undo: Callable[[Place, Stock], Nodes]
    description: str
    repeats: bool = False  # it is often made twice in a line


# The likeliest come first.
SLIPS = (
    Slip(sign, "a sign", repeats=True),
    Slip(vanishing, "it vanishes"),
    Slip(number, "a number"),
    Slip(size, "a size, or the degrees of freedom"),
    Slip(transpose, "a transpose", repeats=True),
    Slip(exponent, "a power or an inverse", repeats=True),
    Slip(order, "the order"),
    Slip(fraction, "a fraction"),
    Slip(brackets, "the brackets"),
    Slip(symbol, "another symbol"),
    Slip(bar, "a mean or an entry"),
    Slip(constant, "a missing factor", repeats=True),
    Slip(matrix, "a missing factor"),
    Slip(wide_power, "a power or an inverse"),
    Slip(law, "the law"),
    Slip(dropped, "a stray factor or term"),
    Slip(operation, "an operation"),
    Slip(scalar, "a missing factor"),
    Slip(lost_term, "a missing term"),
)
