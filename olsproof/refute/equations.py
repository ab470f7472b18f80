"""Find values that satisfy relations: try recipes, and solve where the equations are affine."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from flint import fmpq, fmpq_poly

from olsproof.language.algebra import Named, Power, Times, Transpose, as_rational
from olsproof.language.nodes import Identity, Variable
from olsproof.language.relations import Relation, Sign
from olsproof.refute import matrices, truth
from olsproof.refute.comparison import Truth, in_domain
from olsproof.refute.distributional import is_distributional
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import Instance, Values
from olsproof.refute.linear import System
from olsproof.refute.matrices import entries, like
from olsproof.refute.polynomials import Polynomial, Symbol
from olsproof.refute.scalars import ZERO, Scalar, Undefined, Unknown

_MOST_UNKNOWNS = 200


def is_equation(relation: Relation) -> bool:
    return relation.sign in (Sign.EQ, Sign.IN, Sign.PERP) and not is_distributional(relation)


def residuals(equation: Relation, point: Point) -> list[Scalar]:
    """What must vanish, for all values of the indices."""
    left, right = equation.lhs, equation.rhs
    for side, other in ((left, right), (right, left)):
        while isinstance(side, Named):
            side = side.body
        if isinstance(side, Power) and as_rational(side.exponent) == -1:
            left, right = Times(side.base, other), Identity(side.shape)  # affine in the base
    found = []
    for at in point.ranges(equation.indices, equation.guards, {}):
        if equation.sign is Sign.PERP:
            found += entries(point.value(Times(Transpose(equation.lhs), equation.rhs), at))
        else:
            found += entries(matrices.subtract(point.value(left, at), point.value(right, at)))
    return found


@dataclass(frozen=True)
class Solver:
    """`place` makes a point at which the variables have given values."""

    instance: Instance
    place: Callable[[Values], Point]
    occasion: Callable[[Variable], str] = lambda _: ""  # other occasions draw other values

    def satisfy(
        self, variables: Sequence[Variable], relations: Sequence[Relation]
    ) -> Values | None:
        """Each variable in turn meets the relations in which it is the last to get a value."""
        values: Values = {}
        for count, variable in enumerate(variables, 1):
            later = variables[count:]
            due = [r for r in relations if not any(v in r.variables for v in later)]
            found = self._extend(values, variable, due)
            if found is None:
                return None
            values = found
        return values

    def _extend(self, values: Values, variable: Variable, due: list[Relation]) -> Values | None:
        own = [relation for relation in due if variable in relation.variables]
        fallback, solvable = None, any(map(is_equation, own))
        occasion = self.occasion(variable)
        may_vanish = occasion.endswith("1")  # in one outcome: an indicator must take both values
        for count, value in enumerate(self.instance.proposals(variable, occasion)):
            trial = {**values, variable: value}
            if self.hold(own, trial):
                return trial
            blocks = self._blocks(variable, [*values], own) if count == 0 else [[variable]]
            for block in blocks if solvable and count < 4 else ():
                for solved in self.solutions(trial, block, due):
                    # 0 solves every homogeneous equation, and tests nothing.
                    if may_vanish or any(c != 0 for v in block for c in entries(solved[v])):
                        return solved
                    fallback = fallback or solved
            if fallback:
                break
        return fallback

    def _blocks(
        self, variable: Variable, earlier: list[Variable], own: list[Relation]
    ) -> list[list[Variable]]:
        others = [v for v in earlier[::-1] if any(v in relation.variables for relation in own)]
        pairs = [[variable, other] for other in others]
        return [[variable], *([other] for other in others), *pairs, [variable, *others[:2]]]

    def hold(self, relations: Sequence[Relation], values: Values) -> bool:
        point = self.place(values) if relations else None
        try:
            return point is None or all(
                truth.pointwise(relation, point, at).truth >= Truth.LIKELY
                for relation in relations
                for at in point.ranges(relation.indices, relation.guards, {})
            )
        except (Undefined, Unknown):
            return False

    def solutions(
        self, values: Values, block: list[Variable], relations: Sequence[Relation]
    ) -> Iterator[Values]:
        """Values that meet the relations, and differ from the given ones only in the block."""
        touched = [r for r in relations if any(v in r.variables for v in block)]
        equations = list(filter(is_equation, touched))
        with suppress(Undefined, Unknown):
            for solved in self._candidates(values, block, equations):
                inside = all(in_domain(v, solved[v]) >= Truth.LIKELY for v in block)
                if inside and self.hold(touched, solved):
                    yield solved

    def _candidates(
        self, values: Values, block: list[Variable], equations: list[Relation]
    ) -> Iterator[Values]:
        start = [cell for variable in block for cell in entries(values[variable])]
        if len(start) > _MOST_UNKNOWNS:
            return

        def filled(cells: Sequence[Scalar]) -> Values:
            rest = iter(cells)
            parts = {v: list(islice(rest, len(entries(values[v])))) for v in block}
            return {**values, **{v: like(values[v], part) for v, part in parts.items()}}

        unknowns = [Symbol() for _ in start]
        system = System(self._residuals(equations, filled([u.alone for u in unknowns])), unknowns)
        solved = system.solution(start) if system.rows else start
        if system.rows:
            yield filled(solved)
        # A length or a total is met by scaling, and for a scalar that is any polynomial equation.
        scale = Symbol()
        for cells in [solved, start][: 1 + bool(system.rows)] if len(block) == 1 else ():
            cells = [fmpq(1)] if len(cells) == 1 else cells
            for left in self._residuals(equations, filled([c * scale.alone for c in cells])):
                if isinstance(left, Polynomial) and left.symbols == [scale]:
                    slopes = [left.terms.get((scale,) * k, ZERO) for k in range(left.degree + 1)]
                    if all(isinstance(slope, fmpq) for slope in slopes):
                        roots = matrices.real_roots(fmpq_poly(slopes))
                        turn = self.instance.draws.pick(
                            "root" + self.occasion(block[0]), len(roots) or 1
                        )
                        for root in roots[turn:] + roots[:turn]:
                            yield filled([cell * root for cell in cells])
                        break

    def _residuals(self, equations: list[Relation], values: Values) -> list[Scalar]:
        point, found = self.place(values), []
        for equation in equations:
            with suppress(Unknown):  # a rank, say: it is checked afterwards
                found += residuals(equation, point)
        return found
