"""Plan a joint law: the random variables in layers, each to be built given those before it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from olsproof.language.algebra import Rank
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
from olsproof.refute.distributional import is_distributional, unconditioned

Pairs = Sequence[tuple[tuple[Variable, ...], tuple[Variable, ...]]]  # of independent sides


@dataclass
class Layer:
    variables: list[Variable]
    moments: list[Relation] = field(default_factory=list)  # equations; with none, values are drawn
    pointwise: list[Relation] = field(default_factory=list)  # what every outcome must satisfy
    detached: bool = False  # independent of all earlier layers


@dataclass
class Plan:
    layers: list[Layer]
    normal: tuple[Variable, ...]
    separate: tuple[Variable, ...]  # with independent entries
    margins: bool  # several normal laws are assumed, which need not make a joint one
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
    # A first-order condition is about the fixed quantities, and a rank is left to chance.
    if relation.sign is not Sign.EQ or any(
        isinstance(p, Derivative | Optimum | Rank) for p in parts
    ):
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
                return side, other
    return None


def _eliminated(about_laws: list[Relation], pointwise: Sequence[Relation]) -> list[Relation]:
    """If both sides of `y = X b + u` have assumed moments, let those of y speak of u."""
    for variable, formula in filter(None, map(_explicit, pointwise)):
        spoken = merged(map(random_in, about_laws))
        if variable in spoken and all(source in spoken for source in formula.sources):
            about_laws = [substitute(r, {variable: formula}) for r in about_laws]
    return about_laws


@lru_cache(maxsize=1 << 10)
def plan(variables: tuple[Variable, ...], relations: tuple[Relation, ...], variant: bool) -> Plan:
    """First come the conditions, then what has assumed moments or independence, then the rest.

    In the `variant`, restricted variables are drawn rather than solved for, and free ones move with
    the noise of the others.
    """
    about_laws = [r for r in relations if is_distributional(r) or _moment_equations(r)]
    pointwise = [r for r in relations if r.random and r not in about_laws]
    about_laws = _eliminated(about_laws, pointwise)
    moments = [equation for relation in about_laws for equation in _moment_equations(relation)]
    laws = [relation for relation in about_laws if relation.sign in LAWS]
    pairs = [(_subjects(r.lhs), _subjects(r.rhs)) for r in about_laws if r.sign is Sign.PERP]

    normal = merged(_subjects(r.lhs) for r in laws if isinstance(r.rhs, Normal))
    separate = merged(_subjects(r.lhs) for r in laws if r.sign is Sign.IID)
    separate += tuple(v for left, right in pairs for v in left if v in right)
    sampling = {v: r.rhs for r in laws if isinstance(r.rhs, Sampling) for v in _subjects(r.lhs)}
    shaped = (*normal, *separate, *sampling)
    # Unless it is conditional, such a law must be the same in every earlier outcome.
    marginal = merged(r.lhs.sources for r in laws if not unconditioned(r.lhs)[1])
    marginal = tuple(v for v in marginal if v in shaped)

    measured = merged([*map(random_in, moments), sampling])
    restricted = merged(relation.sources for relation in pointwise)
    restricted += tuple(v for v in variables if v.domain is not Domain.REAL)
    awkward = [v for v in measured if not v.shape.is_column or (variant and v in restricted)]
    first = merged([_conditions(about_laws), (v for v in awkward if v not in shaped)])
    loose = [
        v for v in variables if variant and shaped and v.shape.is_column and v not in restricted
    ]
    second = merged([measured, *(side for pair in pairs for side in pair), loose], first)
    last = list(merged([variables], (*first, *second)))

    layers, done = [], list[Variable]()
    for group in filter(
        None, [*_split(first, moments, pairs), *_split(second, moments, pairs), last]
    ):
        group.sort(key=lambda v: (v not in normal, v not in separate, variables.index(v)))
        detached = any(v in marginal for v in group) or _are_apart(group, done, pairs)
        done += group
        drawn = variant and any(v in restricted and v in first and v not in shaped for v in group)
        equations = [] if drawn else _due(moments, group, done)
        layers.append(Layer(group, equations, _due(pointwise, group, done), detached))
    margins = len(normal) > 1 or any(r.sign is Sign.SIM and r.indices for r in laws)
    return Plan(layers, normal, separate, margins, sampling)


def _subjects(side: Node) -> tuple[Variable, ...]:
    """The random variables of `u | X` that are not given."""
    operand, given = unconditioned(side)
    return merged([operand.sources], merged(node.sources for node in given))


def _conditions(relations: Sequence[Relation]) -> tuple[Variable, ...]:
    parts = (part for relation in relations for part in relation.walk())
    return merged(
        n.sources for part in parts if isinstance(part, Moment | Conditional) for n in part.given
    )


def _are_apart(ours: Sequence[Variable], theirs: Sequence[Variable], pairs: Pairs) -> bool:
    """Whether one of ours is assumed independent of one of theirs."""
    return any(
        a is not b and a in ours and b in theirs
        for pair in pairs
        for left, right in (pair, pair[::-1])
        for a in left
        for b in right
    )


def _due(relations: list[Relation], group: list[Variable], done: list[Variable]) -> list[Relation]:
    mentioned = [(relation, random_in(relation)) for relation in relations]
    return [r for r, vs in mentioned if any(v in group for v in vs) and all(v in done for v in vs)]


def _split(
    variables: Sequence[Variable], moments: list[Relation], pairs: Pairs
) -> list[list[Variable]]:
    """As few groups as keep independent variables apart. Those with joint moments join first."""
    groups = [[variable] for variable in variables]
    links = [*map(random_in, moments), *([a, b] for a in variables for b in variables)]
    for link in links:
        joined = _union(groups, link)
        if len(joined) < len(groups) and not _are_apart(joined[0], joined[0], pairs):
            groups = joined
    return sorted(groups, key=lambda group: min(map(variables.index, group)))
