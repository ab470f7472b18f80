"""Solve for the two moments of a layer, and give them the shape of a distribution."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from flint import fmpq, fmpq_mat

from olsproof.language.nodes import Variable
from olsproof.refute import matrices
from olsproof.refute.equations import residuals
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import Instance, Outcomes, Values
from olsproof.refute.layers import Layer, Plan
from olsproof.refute.linear import System
from olsproof.refute.polynomials import Deviation, Noise, Symbol, substituted, symbols_in
from olsproof.refute.scalars import HALF, UNIT, ZERO, Scalar, Unknown, power

Square = list[list[fmpq]]
Weighted = list[tuple[fmpq, list[Scalar]]]  # outcomes: their probabilities, and all the entries

MOST_COORDINATES = 110
_MOST_SPREADS = 1500  # unknown covariances, in the outcomes after the first


@dataclass
class Shaper:
    """The entries of a layer, with a mean and a variance of their own in each earlier outcome."""

    instance: Instance
    layer: Layer
    plan: Plan

    def __post_init__(self) -> None:
        self.draws, self.label = self.instance.draws, self.layer.variables[0].name + "/law"
        self.models = {v: self.instance.value(v) for v in self.layer.variables}
        self.owners = [v for v, model in self.models.items() for _ in matrices.entries(model)]
        self.noise: dict[object, Noise] = {}
        self.copies = 1 if self.layer.detached else len(self.instance.outcomes)
        self.places = [(i, j) for i in range(len(self.owners)) for j in range(i + 1)]
        if (
            len(self.owners) > MOST_COORDINATES
            or (self.copies - 1) * len(self.places) > _MOST_SPREADS
        ):
            raise Unknown("there are too many random entries")

    def _values(self, cells: Sequence[Scalar]) -> Values:
        rest = iter(cells)
        return {
            variable: matrices.like(model, list(islice(rest, len(matrices.entries(model)))))
            for variable, model in self.models.items()
        }

    def _joined(self, laws: Sequence[Weighted]) -> Outcomes:
        return [
            (weight * share, {**old, **self._values(cells)})
            for k, (weight, old) in enumerate(self.instance.outcomes)
            for share, cells in laws[k % self.copies]
        ]

    def outcomes(self) -> Outcomes:
        size, centres, spreads, laws = len(self.owners), [], [], []
        for _ in range(self.copies):
            means, deviations = [Symbol() for _ in range(size)], [Deviation() for _ in range(size)]
            for i, j in self.places:
                spreads.append(Symbol())
                deviations[j].covariances[deviations[i]] = spreads[-1]
            centres += means
            laws.append(
                [(UNIT, [m.alone + d.alone for m, d in zip(means, deviations, strict=True)])]
            )
        root = Point(replace(self.instance, outcomes=self._joined(laws)))
        equations: list[Scalar] = []
        for equation in self.layer.moments:
            for point in [p for _, p in root.outcomes] if equation.random else [root]:
                with suppress(Unknown):  # a higher moment is left to chance, and checked afterwards
                    equations += residuals(equation, point)
        first = System([e for e in equations if _only(e, centres)], centres)
        for means, variances in self._candidates(equations, first, centres, spreads):
            laws_found = [
                self._law(means[k * size : (k + 1) * size], variance, k)
                for k, variance in enumerate(variances)
            ]
            if all(laws_found):
                return self._joined(laws_found)
        raise Unknown("no distribution was found with the assumed moments")

    def _candidates(
        self, equations: list[Scalar], first: System, centres: list[Symbol], spreads: list[Symbol]
    ) -> Iterator[tuple[list[Scalar], list[Square]]]:
        """What the equations leave free is drawn, then damped until it is a possible variance."""
        drawn = self.draws.integers(self.label + "/means", len(centres))
        wishes = self.draws.integers(self.label + "/spread", len(spreads))
        for shrink in (UNIT, fmpq(1, 8), ZERO):
            means = first.solution([shrink * k for k in drawn])
            known = dict(zip(centres, means, strict=True))
            second = System([substituted(e, known) for e in equations], spreads)
            for damp, grow in ((1, 1), (fmpq(1, 4), 2), (fmpq(1, 32), 8), (0, 64), (0, 10**6)):
                start = [
                    fmpq(abs(k) * grow) if i == j else fmpq(k) * damp * self._may_covary(i, j)
                    for k, (i, j) in zip(wishes, self.places * self.copies, strict=True)
                ]
                cells = second.solution(start)
                if not all(isinstance(cell, fmpq) for cell in cells):
                    raise Unknown("an assumed variance is not rational")
                yield (
                    means,
                    [self._square(cells[k * len(self.places) :]) for k in range(self.copies)],
                )

    def _may_covary(self, i: int, j: int) -> bool:
        """A later entry is a combination of the noise of earlier ones."""
        return self.owners[i] not in self.plan.separate

    def _square(self, cells: Sequence[fmpq]) -> Square:
        square = [[ZERO] * len(self.owners) for _ in self.owners]
        for (i, j), cell in zip(self.places, cells, strict=False):
            square[i][j] = square[j][i] = cell
        return square

    def _law(self, means: list[Scalar], variance: Square, copy: int) -> Weighted:
        """One with these two moments, or none if the variance is not semidefinite."""
        free = not any(v in self.plan.normal + self.plan.separate for v in self.models)
        if free and len(means) > 2 and self._sometimes("shear"):
            return self._sheared(means, variance, copy)
        factors = [matrices.ldl(part) for part in self._mixture(variance)]
        return [
            (weight / len(factors), cells)
            for factor in filter(None, factors if all(factors) else [])
            for weight, cells in self._shaped(means, *factor, copy)
        ]

    def _sometimes(self, twist: str) -> bool:
        return not self.draws.generic and self.draws.pick(f"{self.label}/{twist}", 2) == 1

    def _sheared(self, means: list[Scalar], variance: Square, copy: int) -> Weighted:
        """Shape sums of neighbours, so that three uncorrelated entries have a joint moment."""
        size = len(means)
        shear = fmpq_mat([[int(0 <= j - i <= 1) for j in range(size)] for i in range(size)])
        factor = matrices.ldl((shear * fmpq_mat(variance) * shear.transpose()).tolist())
        centre, back = matrices.matrix(size, 1, means), shear.inv()
        return [
            (
                weight,
                matrices.add(
                    centre, matrices.multiply(back, matrices.matrix(size, 1, cells))
                ).entries(),
            )
            for weight, cells in (self._shaped([ZERO] * size, *factor, copy) if factor else [])
        ]

    def _mixture(self, variance: Square) -> list[Square]:
        """At times two variances, one covariance up and down: normal margins, but no joint law."""
        normal = [k for k, owner in enumerate(self.owners) if owner in self.plan.normal]
        if not (self.plan.margins and len(normal) > 1 and self._sometimes("mixture")):
            return [variance]
        i, j = normal[0], normal[-1]
        parts = [[list(row) for row in variance] for _ in range(2)]
        for part, side in zip(parts, (HALF, -HALF), strict=True):
            part[i][j] = part[j][i] = variance[i][j] + side * min(variance[i][i], variance[j][j])
        return parts

    def _shaped(
        self, means: list[Scalar], columns: Square, variances: list[fmpq], copy: int
    ) -> Weighted:
        """Uncorrelated noise with these variances, put through the columns."""
        cells, staged = list(means), []
        shape = self.draws.shape
        users: dict[Noise, list[Variable]] = {}
        for column, variance in zip(columns, variances, strict=True):
            owner = self.owners[column.index(UNIT)]
            step = fmpq(abs(self.draws.integers(f"{owner.name}/step {copy}", 1)[0]) or 1)
            if owner in self.plan.normal or shape == "normal":
                points = []
            elif owner in self.plan.separate or shape != "staged":
                points = _points(variance, step, shape)
            else:
                staged.append((column, variance, step))
                continue
            # Outcomes exclude one another, so they may share noise; then equal laws look equal.
            key = column.index(UNIT), variance, *points
            noise = self._borrowed(owner, variance, users) or self.noise.setdefault(
                key, Noise(variance, points)
            )
            users.setdefault(noise, []).append(owner)
            part = noise.alone * power(variance / noise.variance, HALF)
            cells = [cell + part * weight for cell, weight in zip(cells, column, strict=True)]
        # Each stage either goes on or stops: uncorrelated but dependent, in few outcomes.
        law, reach = [], UNIT
        for column, variance, step in staged:
            (go, _), (stop, value) = _points(variance / reach, step, "skewed")
            law.append((reach * stop, [c + value * w for c, w in zip(cells, column, strict=True)]))
            reach, cells = reach * go, [c + step * w for c, w in zip(cells, column, strict=True)]
        return [*law, (reach, cells)]

    def _borrowed(
        self, owner: Variable, variance: fmpq, users: dict[Noise, list[Variable]]
    ) -> Noise | None:
        """At times, the noise of another variable: two samples need not be independent."""
        way = 0 if self.draws.generic else self.draws.pick(self.label + "/borrow", 3)
        spare = [
            noise
            for noise, owners in users.items()
            if owner not in owners and isinstance(power(variance / noise.variance, HALF), fmpq)
        ]
        return spare[1 - way] if way and spare and owner in self.plan.separate else None


def _only(equation: Scalar, unknowns: list[Symbol]) -> bool:
    return all(z in unknowns or isinstance(z, Noise) for z in symbols_in([equation]))


def _points(variance: fmpq, step: fmpq, shape: str) -> list[tuple[fmpq, fmpq]]:
    """A finite law with mean 0 and this variance."""
    if shape == "symmetric":
        reach = fmpq((variance.ceil()).isqrt() + step - 1)
        reach += reach * reach < variance
        tail = variance / (2 * reach * reach)
        return [(p, x) for p, x in ((tail, reach), (tail, -reach), (1 - 2 * tail, ZERO)) if p]
    if shape == "three-point":  # two points obey an identity between skewness and kurtosis
        return [(HALF, ZERO), *((p / 2, x) for p, x in _points(2 * variance, step, "skewed"))]
    whole = step * step + variance
    return [(variance / whole, step), (step * step / whole, -variance / step)]
