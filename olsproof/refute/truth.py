"""The one checker: whether a relation holds on an instance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from olsproof.language.algebra import Rank
from olsproof.language.calculus import Optimum
from olsproof.language.indexed import Delta
from olsproof.language.nodes import Node
from olsproof.language.relations import LAWS, LOEWNER, Relation, Sign
from olsproof.refute import descent, optima
from olsproof.refute.comparison import Finding, Truth, compare, weakest
from olsproof.refute.distributional import (
    are_independent,
    are_mutually_independent,
    is_distributional,
    law_holds,
)
from olsproof.refute.evaluation import Indices, Point
from olsproof.refute.matrices import Value, entries, subtract, transpose
from olsproof.refute.polynomials import Powers
from olsproof.refute.scalars import Undefined, Unknown

_WEAKER = {Sign.LT: Sign.LE, Sign.GT: Sign.GE, Sign.PREC: Sign.PRECEQ, Sign.SUCC: Sign.SUCCEQ}
_MIRRORED = {Sign.LT: Sign.GT, Sign.LE: Sign.GE, Sign.GT: Sign.LT, Sign.GE: Sign.LE}


def claim(goal: Relation, root: Point) -> Finding:
    """A step is claimed at those values of its indices at which it exists."""
    found = []
    for finding in _findings(goal, root, assumed=False):
        if finding.truth is Truth.FALSE:
            return finding
        found.append(finding)
    absent = (
        found[0] if found else Finding(Truth.UNDEFINED, "no values of the indices meet the guards")
    )
    existing = [finding for finding in found if finding.truth is not Truth.UNDEFINED]
    return weakest(existing) if existing else absent


def assumption(relation: Relation, root: Point) -> Finding:
    """An assumption must exist and hold at all values of its indices."""
    return weakest(_findings(relation, root, assumed=True))


def _findings(relation: Relation, root: Point, assumed: bool) -> list[Finding]:
    def attempt(decide: Callable[[Point], Finding]) -> Finding:
        finding = guarded(lambda: decide(root))
        if finding.truth is Truth.UNKNOWN and root.instance.finite_noise:
            return guarded(lambda: decide(root.expanded))
        return finding

    try:
        ranges = list(root.ranges(relation.indices, relation.guards, {}))
    except (Undefined, Unknown) as error:
        return [_failure(error)]
    found = []
    for at in ranges:
        found.append(attempt(partial(_at, relation, at=at, assumed=assumed)))
        if found[-1].truth is Truth.FALSE:
            return [found[-1]._replace(at=at)]
    if relation.sign is Sign.IID and weakest(found).truth >= Truth.LIKELY:
        found.append(
            attempt(lambda point: are_mutually_independent(relation, point, ranges, assumed))
        )
    return found


def guarded(decide: Callable[[], Finding]) -> Finding:
    try:
        return decide()
    except (Undefined, Unknown) as error:
        return _failure(error)
    except RecursionError:
        return Finding(Truth.UNKNOWN, "the formula is nested too deeply")


def _failure(error: Exception) -> Finding:
    return Finding(Truth.UNDEFINED if isinstance(error, Undefined) else Truth.UNKNOWN, str(error))


def _at(relation: Relation, root: Point, at: Indices, assumed: bool) -> Finding:
    if relation.sign in LAWS:
        return law_holds(relation.lhs, relation.rhs, root, at)
    if is_distributional(relation):
        return are_independent(relation.lhs, relation.rhs, root, at)
    if not relation.random:
        return pointwise(relation, root, at)
    if root.instance.noise:
        return _under_noise(relation, root, at, assumed)
    return weakest([pointwise(relation, point, at) for _, point in root.outcomes])


def _about_optimum(relation: Relation, point: Point, at: Indices) -> Finding | None:
    """What can be said of an optimum on one side, even where it has no exact value."""
    sides = relation.lhs, relation.rhs
    found = [optima.optimum_in(side) for side in sides]
    landscapes = [optima.Landscape(node, point, at) if node else None for node in found]
    signs = relation.sign, _MIRRORED.get(relation.sign, relation.sign)
    for landscape, sign, other in zip(landscapes, signs, sides[::-1], strict=True):
        with suppress(Unknown):
            if landscape and landscape.node.is_point and sign in (Sign.EQ, Sign.IN):
                return optima.is_best(landscape, point.value(other, at), sign is Sign.EQ)
            if landscape and not landscape.node.is_point and not landscape.solution:
                return descent.is_bound(landscape, sign, point.value(other, at))
    left, right = landscapes
    if left and right and relation.sign is Sign.EQ and not (left.solution and right.solution):
        near = descent.is_near(descent.estimate(left), descent.estimate(right))
        return Finding(Truth.LIKELY if near else Truth.UNKNOWN, "two numerical optima differ")
    return None


def pointwise(relation: Relation, point: Point, at: Indices) -> Finding:
    optimises = optima.optimum_in(relation.lhs) or optima.optimum_in(relation.rhs)
    if optimises and (found := _about_optimum(relation, point, at)):
        return found._replace(point=point)
    truth = point.compare(relation, at)
    if truth is Truth.FALSE:
        sides = tuple((side, point.value(side, at)) for side in (relation.lhs, relation.rhs))
        return Finding(truth, _loewner_note(relation.sign, *(v for _, v in sides)), sides, point)
    return Finding(truth, "the two sides are too close to tell apart")


def _loewner_note(sign: Sign, left: Value, right: Value) -> str:
    if sign not in LOEWNER:
        return ""
    gap = subtract(left, right)
    if compare(Sign.EQ, gap, transpose(gap)) is Truth.FALSE:
        return "The difference of the sides is not symmetric."
    if compare(_WEAKER.get(sign, sign), left, right) is Truth.FALSE:
        return "The difference of the sides has an eigenvalue of the wrong sign."
    return "The difference of the sides is not definite."


def _under_noise(relation: Relation, root: Point, at: Indices, assumed: bool) -> Finding:
    """Sample points are quick, but one of them alone may have probability 0."""
    sampled = weakest([pointwise(relation, point, at) for point in root.samples])
    if sampled.truth is Truth.UNKNOWN or (sampled.truth >= Truth.LIKELY and not assumed):
        return sampled._replace(truth=min(sampled.truth, Truth.LIKELY))
    exact = guarded(lambda: weakest([pointwise(relation, p, at) for _, p in root.outcomes]))
    if exact.truth in (Truth.UNDEFINED, Truth.TRUE):
        return exact
    # Finite noise may hit a point at which the relation does not exist, unless it is polynomial.
    if root.instance.finite_noise and not _is_polynomial(relation.args[:2], root, at):
        raise Unknown("the distribution has too many outcomes")
    if sampled.truth >= Truth.LIKELY:
        typical = exact.truth is not Truth.FALSE and _holds_throughout(relation, root, at)
        return Finding(Truth.LIKELY if typical else Truth.UNKNOWN)
    if exact.truth is Truth.FALSE or _has_probability(relation, sampled, root, at):
        return sampled
    raise Unknown("the relation fails only at a point that may have probability 0")


def _is_polynomial(sides: Sequence[Node], root: Point, at: Indices) -> bool:
    with suppress(Unknown):
        values = [point.value(side, at) for _, point in root.outcomes for side in sides]
        return not any(isinstance(cell, Powers) for value in values for cell in entries(value))
    return False


def _holds_throughout(relation: Relation, root: Point, at: Indices) -> bool:
    """Whether a generic point of normal noise speaks for almost all. For `x > 0` it does not."""
    if root.instance.finite_noise or relation.sign not in (Sign.EQ, Sign.NE):
        return False
    sides = [side.operand if isinstance(side, Rank) else side for side in relation.args[:2]]
    return _is_polynomial(sides, root, at)


def _has_probability(relation: Relation, failure: Finding, root: Point, at: Indices) -> bool:
    """Under normal noise, a failure counts if it persists nearby."""
    if len(root.instance.finite_noise) == len(root.instance.noise):
        return True
    if failure.point is None or relation.sign is Sign.NE:
        return False
    if any(isinstance(part, Rank | Delta) and part.random for part in relation.walk()):
        return False
    if any(isinstance(part, Optimum) for part in relation.walk()):
        return "not unique" not in failure.note and relation.sign not in _WEAKER
    weaker = Relation(_WEAKER.get(relation.sign, relation.sign), relation.lhs, relation.rhs)
    return failure.point.compare(weaker, at) is Truth.FALSE
