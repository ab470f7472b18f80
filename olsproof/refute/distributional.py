"""Relations about whole distributions: laws and independence, conditional ones too."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from olsproof.language.algebra import Negative, Plus
from olsproof.language.latex import latex
from olsproof.language.nodes import Node, Zeros
from olsproof.language.probability import Conditional, Law, Normal, Sampling, TwoMoments
from olsproof.language.relations import LAWS, Relation, Sign
from olsproof.refute.comparison import Finding, Truth, compare, weakest
from olsproof.refute.evaluation import Indices, Point
from olsproof.refute.independence import independence
from olsproof.refute.laws import has_law
from olsproof.refute.matrices import entries
from olsproof.refute.moments import Event, events, expectation
from olsproof.refute.polynomials import Noise, symbols_in
from olsproof.refute.scalars import ZERO, Undefined, Unknown, power

_name = lru_cache(maxsize=1 << 10)(latex)


def is_distributional(relation: Relation) -> bool:
    """A law or independence, which no single outcome can satisfy."""
    return relation.sign in LAWS or (relation.sign is Sign.PERP and relation.random)


def unconditioned(node: Node) -> tuple[Node, tuple[Node, ...]]:
    """The operand of `u | X`, and its random conditions."""
    if isinstance(node, Conditional):
        return node.operand, tuple(given for given in node.given if given.random)
    return node, ()


def _is_continuous(given: Sequence[Node], root: Point, at: Indices) -> bool:
    cells = (c for _, p in root.outcomes for node in given for c in entries(p.value(node, at)))
    return any(isinstance(z, Noise) and not z.points for z in symbols_in(cells))


def law_holds(left: Node, law: Node, root: Point, at: Indices) -> Finding:
    operand, given = unconditioned(left)
    if not isinstance(law, Law):
        raise Unknown("the right side is no law")
    if isinstance(law, TwoMoments) and not law.variance.random and _is_continuous(given, root, at):
        # Enough, though not needed: what is left beside the mean has the law, whatever is given.
        rest = Plus(operand, Negative(law.mean))
        parts = [law_holds(rest, law.func(Zeros(law.shape), law.variance), root, at)]
        parts += [are_independent(rest, node, root, at) for node in given]
        if len(given) == 1 and (
            parts[0].truth is Truth.FALSE or weakest(parts).truth >= Truth.LIKELY
        ):
            return weakest(parts)
    return weakest([_law_within(e, operand, law, at) for e in events(given, root, at)])


def _law_within(event: Event, operand: Node, law: Law, at: Indices) -> Finding:
    point = event[0][1]
    parameters = [point.value(arg, at) for arg in law.args]
    for arg, value in zip(law.args, parameters, strict=True):
        others = (compare(Sign.EQ, p.value(arg, at), value) for _, p in event if arg.random)
        if symbols_in(entries(value)) or min(others, default=Truth.TRUE) < Truth.LIKELY:
            raise Unknown("a parameter of the law is random")
        if isinstance(law, Sampling) and compare(Sign.GT, value, ZERO) is not Truth.TRUE:
            raise Undefined("the degrees of freedom are not positive")
    try:
        values = [(weight, p.value(operand, at)) for weight, p in event]
    except Undefined:
        if atom := _atom(event, operand, law, at):
            return atom
        raise
    found = has_law(values, law, parameters, _name(operand))
    return found._replace(point=point) if len(event) < len(point.outcomes) else found


def _atom(event: Event, operand: Node, law: Law, at: Indices) -> Finding | None:
    """A value of positive probability rules out a continuous law, whatever happens elsewhere.

    A t ratio of finite errors is undefined when they all agree, and still is not t.
    """
    point = event[0][1]
    continuous = isinstance(law, Sampling) or (
        isinstance(law, Normal)
        and law.shape.is_scalar
        and compare(Sign.GT, point.value(law.variance, at), ZERO) is Truth.TRUE
    )
    for _, outcome in event if continuous and not point.instance.noise else ():
        with suppress(Undefined):
            note = "Where it exists it takes finitely many values, but the law is continuous."
            return Finding(Truth.FALSE, note, ((operand, outcome.value(operand, at)),), outcome)
    return None


def are_independent(left: Node, right: Node, root: Point, at: Indices) -> Finding:
    (left, ours), (right, theirs) = unconditioned(left), unconditioned(right)
    return weakest(
        independence(
            [weight for weight, _ in event],
            [entries(point.value(left, at)) for _, point in event],
            [entries(point.value(right, at)) for _, point in event],
            (_name(left), _name(right)),
        )
        for event in events(ours + theirs, root, at)
    )


def are_mutually_independent(
    relation: Relation, root: Point, ranges: list[Indices], assumed: bool
) -> Finding:
    """Each term is independent of all those before it."""
    operand, given = unconditioned(relation.lhs)
    found = []
    for event in events(given, root, ranges[0]) if len(ranges) > 1 else ():
        weights = [weight for weight, _ in event]
        terms = [[entries(point.value(operand, at)) for _, point in event] for at in ranges]
        before = terms[0]
        for term in terms[1:]:
            names = r"\text{a term}", r"\text{those before it}"
            found.append(independence(weights, term, before, names))
            before = [old + new for old, new in zip(before, term, strict=True)]
        if assumed and type(relation.rhs) is TwoMoments and not relation.rhs.indices:
            # The builders' laws have at most three points, which five moments determine.
            for order in map(fmpq, (3, 4, 5)):
                moments = [
                    expectation([(w, power(c[0], order)) for w, c in zip(weights, t, strict=True)])
                    for t in terms
                ]
                found += [Finding(compare(Sign.EQ, moments[0], other)) for other in moments[1:]]
    return weakest(found)
