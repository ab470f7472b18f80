"""Optima: exact for a quadratic under affine constraints, and else tested against rival points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from flint import fmpq

from olsproof.language.algebra import Named, Power
from olsproof.language.calculus import Optimum
from olsproof.language.nodes import Domain, Node
from olsproof.language.relations import Relation, Sign
from olsproof.refute import matrices
from olsproof.refute.comparison import Finding, Truth, compare, in_domain
from olsproof.refute.instance import Values
from olsproof.refute.linear import System
from olsproof.refute.matrices import Value, entries
from olsproof.refute.polynomials import Symbol, polynomial, substituted, terms_of
from olsproof.refute.scalars import HALF, ZERO, Scalar, Undefined, Unknown, power, total

if TYPE_CHECKING:
    from olsproof.refute.evaluation import Indices, Point

Cells = Sequence[Scalar]  # the entries of all the bound variables, in a row

_STEPS = (fmpq(1), fmpq(3), fmpq(1, 4), fmpq(30), fmpq(1, 2**24))


@dataclass(frozen=True)
class Landscape:
    """The objective of an optimum, as a function of the entries of its variables."""

    node: Optimum
    point: Point
    at: Indices

    @cached_property
    def dimensions(self) -> list[tuple[int, int]]:
        if any(variable.domain is Domain.NATURAL for variable in self.node.bound):
            raise Unknown("an optimum is taken over integers")
        dimensions = [self.point.instance.dimensions(v.shape) for v in self.node.bound]
        if sum(height * width for height, width in dimensions) > 60:
            raise Unknown("an optimum has too many variables")
        return dimensions

    @cached_property
    def unknowns(self) -> list[Symbol]:
        return [Symbol() for height, width in self.dimensions for _ in range(height * width)]

    def values(self, cells: Cells) -> Values:
        rest = iter(cells)
        return {
            v: next(rest) if v.shape.is_scalar else matrices.matrix(h, w, list(islice(rest, h * w)))
            for v, (h, w) in zip(self.node.bound, self.dimensions, strict=True)
        }

    def visit(self, cells: Cells) -> Point:
        return self.point.moved(self.values(cells))

    def cost(self, cells: Cells) -> Scalar:
        """Lower is better."""
        value = self.visit(cells).value(self.node.body, self.at)
        return value if self.node.minimises else -value

    def argument(self, cells: Cells) -> Value:
        parts = [self.visit(cells).value(node, self.at) for node in self.node.over]
        column = [cell for part in parts for cell in entries(part)]
        return parts[0] if len(parts) == 1 else matrices.matrix(len(column), 1, column)

    def feasibility(self, cells: Cells) -> Truth:
        point = self.visit(cells)
        truths = [in_domain(variable, value) for variable, value in point.moves.items()]
        for constraint in self.node.constraints:
            truths += [point.compare(constraint, at) for at in self._spread(constraint)]
        return min(truths)

    def _spread(self, constraint: Relation) -> Iterator[Indices]:
        own = [index for index in constraint.indices if index not in self.at]
        return self.point.ranges(own, constraint.guards, self.at)

    @cached_property
    def plane(self) -> System:
        """The affine equations among the constraints."""
        point, residuals = self.visit([unknown.alone for unknown in self.unknowns]), []
        for constraint in self.node.constraints:
            for at in self._spread(constraint) if constraint.sign is Sign.EQ else ():
                with suppress(Unknown):
                    sides = point.value(constraint.lhs, at), point.value(constraint.rhs, at)
                    residuals += entries(matrices.subtract(*sides))
        return System(residuals, self.unknowns)

    def along(self, start: Cells, directions: Sequence[Cells], steps: Cells) -> Cells:
        return [
            cell + total(step * d[k] for step, d in zip(steps, directions, strict=True))
            for k, cell in enumerate(start)
        ]

    @cached_property
    def solution(self) -> tuple[Cells, list[Cells]] | None:
        """For a convex quadratic: a best point, and the directions in which others may lie."""
        start, directions = self.plane.solution([ZERO] * len(self.unknowns)), self.plane.freedom()
        steps = [Symbol() for _ in directions]
        try:
            terms = terms_of(self.cost(self.along(start, directions, [s.alone for s in steps])))
        except Unknown:
            return None
        gradient = [
            polynomial(
                (m[: m.index(step)] + m[m.index(step) + 1 :], c * m.count(step))
                for m, c in terms.items()
                if step in m
            )
            for step in steps
        ]
        stationary = System(gradient, steps)
        hessian = [[terms_of(slope).get((step,), ZERO) for step in steps] for slope in gradient]
        if stationary.left or matrices.ldl(hessian) is None:
            return None
        taken = stationary.solution([ZERO] * len(steps))
        misses = (substituted(slope, dict(zip(steps, taken, strict=True))) for slope in gradient)
        best = self.along(start, directions, taken)
        if (
            min([self.feasibility(best), *(compare(Sign.EQ, m, ZERO) for m in misses)])
            < Truth.LIKELY
        ):
            return None
        flat = stationary.freedom() if steps else []
        return best, [self.along([ZERO] * len(best), directions, way) for way in flat]

    def rivals(self, cells: Cells) -> Iterator[Cells]:
        """Points that might be as good: the known best, near ones, and far ones."""
        ways: list[Cells] = [*self.plane.freedom()]
        draws = self.point.instance.draws
        if self.solution:
            yield self.solution[0]
            ways = self.solution[1] + ways
        if len(ways) > 1:
            mixes = (draws.integers(f"way {k}", len(ways)) for k in range(2))
            ways += [self.along([ZERO] * len(cells), ways, list(map(fmpq, mix))) for mix in mixes]
        for step in _STEPS:
            for way in ways:
                yield self.along(cells, [way], [step])
                yield self.along(cells, [way], [-step])
        yield [-cell for cell in cells]
        proposals = (self.point.instance.proposals(v, "/rival") for v in self.node.bound)
        for values in islice(zip(*proposals, strict=False), 6):
            yield [cell for value in values for cell in entries(value)]

    def feasible_rivals(self, cells: Cells) -> Iterator[tuple[Cells, Scalar]]:
        for rival in self.rivals(cells):
            with suppress(Undefined, Unknown):
                if self.feasibility(rival) is Truth.TRUE:
                    yield rival, self.cost(rival)


def optimum(node: Optimum, point: Point, at: Indices) -> Value:
    landscape = Landscape(node, point, at)
    if landscape.solution is None:
        raise Unknown("an optimum is not that of a convex quadratic")
    best, flat = landscape.solution
    if not node.is_point:
        return landscape.visit(best).value(node.body, at)
    if flat:
        raise Unknown("an optimum may be reached at several points")
    return landscape.argument(best)


def optimum_in(node: Node) -> Optimum | None:
    while isinstance(node, Named):
        node = node.body
    return node if isinstance(node, Optimum) else None


def is_best(landscape: Landscape, claimed: Value, unique: bool) -> Finding:
    """Whether a point is an optimum. A better one refutes that, and a tie its uniqueness."""
    node, solution = landscape.node, landscape.solution
    claim = (r"\text{the claimed point}", claimed)
    if solution and not solution[1]:
        best = landscape.argument(solution[0])
        return Finding(compare(Sign.EQ, best, claimed), compared=((node, best), claim))
    rest = iter(entries(claimed))
    cells = [
        power(cell, HALF) if isinstance(over, Power) else cell
        for over, (height, width) in zip(node.over, landscape.dimensions, strict=True)
        for cell in islice(rest, height * width)
    ]
    cost, feasible = landscape.cost(cells), landscape.feasibility(cells)
    if feasible < Truth.LIKELY:
        return Finding(feasible, "The claimed point breaks a constraint.", (claim,))
    truth = Truth.UNKNOWN
    for rival, rival_cost in landscape.feasible_rivals(cells):
        better = compare(Sign.LT, rival_cost, cost) is Truth.TRUE
        tie = unique and compare(Sign.EQ, rival_cost, cost) is Truth.TRUE
        if better or (tie and compare(Sign.EQ, landscape.argument(rival), claimed) is Truth.FALSE):
            side = 1 if node.minimises else -1
            compared = (
                claim,
                (r"\text{its value}", cost * side),
                (r"\text{another point}", landscape.argument(rival)),
                (r"\text{its value}", rival_cost * side),
            )
            note = "is better" if better else "is as good, so the optimum is not unique"
            return Finding(Truth.FALSE, f"Another point {note}.", compared)
        truth = Truth.LIKELY
    return Finding(truth, "no other point meets the constraints")
