"""Plan a joint law: the random variables in layers, each to be built given those before it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from olsproof.language.calculus import Derivative, Optimum
from olsproof.language.indexed import Entry, Table
from olsproof.language.nodes import Domain, Index, Node, Variable, merged
from olsproof.language.probability import (
    Conditional,
    Expectation,
    Law,
    Moment,
    Normal,
    Sampling,
    TwoMoments,
    Variance,
)
from olsproof.language.relations import LAWS, Relation, Sign
from olsproof.language.substitution import substitute
from olsproof.refute.truth import is_distributional, unconditioned


@dataclass
class Layer:
    variables: list[Variable]
    moments: list[Relation] = field(default_factory=list)  # equations; with none, values are drawn
    pointwise: list[Relation] = field(default_factory=list)  # what every outcome must satisfy
    detached: bool = False  # independent of all earlier layers


@dataclass
class Plan:
    layers: list[Layer]
    normal: list[Variable]
    separate: list[Variable]  # with independent entries
    sampling: dict[Variable, Law]  # assumed to be chi-squared, t or F


def random_in(node: Node) -> list[Variable]:
    return [variable for variable in node.variables if variable.random]


def _union(groups: list[list[Variable]], members: Iterable[Variable]) -> list[list[Variable]]:
    wanted = list(members)
    joined = [group for group in groups if any(v in group for v in wanted)]
    rest = [group for group in groups if group not in joined]
    return [list(merged(joined)), *rest] if joined else groups


def _moment_equations(relation: Relation) -> list[Relation]:
    if relation.sign in LAWS and isinstance(law := relation.rhs, TwoMoments):
        operand, given = unconditioned(relation.lhs)
        return [
            Relation(Sign.EQ, Expectation(operand, *given), law.mean, *relation.guards),
            Relation(Sign.EQ, Variance(operand, *given), law.variance, *relation.guards),
        ]
    parts = list(relation.walk())
    # A first-order condition is about the fixed quantities, whatever moments it holds.
    if relation.sign is not Sign.EQ or any(isinstance(p, Derivative | Optimum) for p in parts):
        return []
    moments = [part for part in parts if isinstance(part, Moment) and random_in(part)]
    inside = merged(moment.sources for moment in moments)
    return [relation] if moments and all(v in inside for v in relation.sources) else []


def _explicit(relation: Relation) -> tuple[Variable, Node] | None:
    """A random variable, and the formula that the relation gives for it."""
    if relation.sign is Sign.EQ and not relation.guards:
        for side, other in ((relation.lhs, relation.rhs), (relation.rhs, relation.lhs)):
            if isinstance(side, Entry) and side.args[1:] == relation.indices:
                indices = [arg for arg in side.args[1:] if isinstance(arg, Index)]
                side, other = side.base, Table(other, *indices)
            solved = isinstance(side, Variable) and side.random and side not in other.variables
            if solved and side.shape == other.shape and not other.indices:
                return side, other  # type: ignore[return-value]
    return None


def _eliminated(about_laws: list[Relation], pointwise: Sequence[Relation]) -> list[Relation]:
    """If both sides of `y = X b + u` have assumed moments, let those of y speak of u."""
    for variable, formula in filter(None, map(_explicit, pointwise)):
        spoken = merged(map(random_in, about_laws))
        if variable in spoken and all(source in spoken for source in formula.sources):
            about_laws = [substitute(r, {variable: formula}) for r in about_laws]  # type: ignore[misc]
    return about_laws


@lru_cache(maxsize=1 << 10)
def plan(variables: tuple[Variable, ...], relations: tuple[Relation, ...], variant: int) -> Plan:
    """The variants differ in what becomes of variables that could be drawn or solved for."""
    about_laws = [r for r in relations if is_distributional(r) or _moment_equations(r)]
    pointwise = [r for r in relations if r.random and r not in about_laws]
    about_laws = _eliminated(about_laws, pointwise)
    moments = [equation for relation in about_laws for equation in _moment_equations(relation)]
    laws = [(r, unconditioned(r.lhs)) for r in about_laws if r.sign in LAWS]
    pairs = [
        (unconditioned(r.lhs)[0].sources, unconditioned(r.rhs)[0].sources)
        for r in about_laws
        if r.sign is Sign.PERP
    ]

    def subjects(wanted: Iterable[tuple[Node, tuple[Node, ...]]]) -> list[Variable]:
        return list(merged(_without(operand.sources, given) for operand, given in wanted))

    normal = subjects(sides for r, sides in laws if isinstance(r.rhs, Normal))
    separate = subjects(sides for r, sides in laws if r.sign is Sign.IID)
    separate += [v for left, right in pairs for v in left if v in right]
    sampling = {
        v: r.rhs for r, sides in laws if isinstance(r.rhs, Sampling) for v in sides[0].sources
    }
    marginal = subjects(
        s
        for r, s in laws
        if not s[1] and (r.sign is Sign.IID or s[0].sources[:1] and s[0].sources[0] in normal)
    )
    parts = [part for relation in about_laws for part in relation.walk()]
    given = merged(
        node.sources
        for part in parts
        if isinstance(part, Moment | Conditional)
        for node in part.given
    )
    measured = merged([*map(random_in, moments), sampling])
    restricted = merged(
        [*(r.sources for r in pointwise), (v for v in variables if v.domain is not Domain.REAL)]
    )
    awkward = [v for v in measured if not v.shape.is_column or (v in restricted and variant % 2)]
    first = merged([given, (v for v in awkward if v not in normal + separate + [*sampling])])
    paired = merged(side for pair in pairs for side in pair)
    loose = [
        v
        for v in variables
        if variant % 2 and v.shape.is_column and v not in restricted and (normal or separate)
    ]
    second = merged([(v for v in variables if v in (*measured, *paired, *loose))], first)
    last = merged([variables], (*first, *second))
    groups = [*_split(first, moments, pairs), *_split(second, moments, pairs), list(last)]

    layers, done = [], list[Variable]()
    for group in filter(None, groups):
        group.sort(key=lambda v: (v not in normal, v not in separate, variables.index(v)))
        detached = any(v in marginal or v in sampling for v in group) or any(
            any(v in group for v in one) and any(v in done for v in other)
            for pair in pairs
            for one, other in (pair, pair[::-1])
        )
        done += group
        layers.append(
            Layer(group, _due(moments, group, done), _due(pointwise, group, done), detached)
        )
    return Plan(layers, normal, separate, sampling)  # type: ignore[arg-type]


def _without(sources: Sequence[Variable], given: Sequence[Node]) -> tuple[Variable, ...]:
    return merged([sources], merged(node.sources for node in given))


def _due(relations: list[Relation], group: list[Variable], done: list[Variable]) -> list[Relation]:
    mentioned = [(relation, random_in(relation)) for relation in relations]
    return [r for r, vs in mentioned if any(v in group for v in vs) and all(v in done for v in vs)]


def _split(
    variables: Sequence[Variable],
    moments: list[Relation],
    pairs: list[tuple[tuple[Variable, ...], tuple[Variable, ...]]],
) -> list[list[Variable]]:
    """As few groups as keep independent variables apart, those with joint moments together first."""
    groups = [[variable] for variable in variables]
    links = [*map(random_in, moments), *([a, b] for a in variables for b in variables)]
    for link in links:
        joined = _union(groups, link)
        if len(joined) < len(groups) and not any(
            a is not b and a in joined[0] and b in joined[0]
            for left, right in pairs
            for a in left
            for b in right
        ):
            groups = joined
    return sorted(groups, key=lambda group: min(map(variables.index, group)))
