"""Build a joint law, layer by layer: solve for two moments, then give them a shape."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from flint import fmpq

from olsproof.language.nodes import Variable
from olsproof.language.probability import ChiSquared, Law, StudentT
from olsproof.refute import matrices
from olsproof.refute.equations import Solver, is_equation, residuals
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import MOST_OUTCOMES, Instance, Outcomes, Values
from olsproof.refute.layers import Layer, Plan
from olsproof.refute.linear import System
from olsproof.refute.polynomials import Deviation, Noise, Symbol, substituted, symbols_in
from olsproof.refute.scalars import HALF, UNIT, ZERO, Scalar, Unknown, integer, power, total

Square = list[list[fmpq]]

_MOST_COORDINATES = 110
_MOST_SPREADS = 1500  # unknown covariances, in the outcomes after the first


def with_distribution(instance: Instance, plan: Plan) -> Instance:
    for layer in plan.layers:
        if any(variable in plan.sampling for variable in layer.variables):
            instance = _with_sampling_laws(instance, layer, plan)
            layer = replace(layer, variables=[v for v in layer.variables if v not in plan.sampling])
        if not layer.variables:
            continue
        noisy = instance.noise and not layer.pointwise and layer is not plan.layers[-1]
        if layer.moments or noisy or any(v in plan.separate for v in layer.variables):
            outcomes = _Moments(instance, layer, plan).outcomes()
        else:
            outcomes = _drawn(instance, layer)
        if len(outcomes) > MOST_OUTCOMES:
            raise Unknown("the distribution has too many outcomes")
        instance = replace(instance, outcomes=outcomes)
    return instance


def _with_sampling_laws(instance: Instance, layer: Layer, plan: Plan) -> Instance:
    def chi_squared(freedom: int) -> Scalar:
        if not 0 < freedom <= _MOST_COORDINATES:
            raise Unknown("the degrees of freedom are out of range")
        return total(power(Noise(UNIT).alone, fmpq(2)) for _ in range(freedom))

    def draw(law: Law) -> Scalar:
        freedoms = [integer(Point(instance).value(arg, {})) for arg in law.args]
        if isinstance(law, ChiSquared):
            return chi_squared(freedoms[0])
        means = [chi_squared(freedom) * fmpq(1, freedom) for freedom in freedoms]
        if isinstance(law, StudentT):
            return Noise(UNIT).alone * power(means[0], -HALF)
        return means[0] / means[1]

    values = {}
    for variable in layer.variables:
        if variable in plan.sampling:
            law, model = plan.sampling[variable], instance.value(variable)
            if law.indices:
                raise Unknown("the degrees of freedom depend on an index")
            values[variable] = matrices.like(model, [draw(law) for _ in matrices.entries(model)])
    return replace(instance, outcomes=[(w, {**old, **values}) for w, old in instance.outcomes])


def _drawn(instance: Instance, layer: Layer) -> Outcomes:
    """Split each outcome into a few, and draw or solve for the layer's values in each."""
    draws, outcomes = instance.draws, []
    name, splits = layer.variables[0].name, _splits(instance, layer)
    shares = [1 + draws.pick(f"{name}/share {k}", 3 if draws.generic else 1) for k in range(splits)]
    alone = len(layer.variables) == 1 and (layer.detached or len(instance.outcomes) == 1)

    def occasion(turn: int, variable: Variable) -> str:
        """Among several variables each takes up to three values, so that conditions tie."""
        distinct = alone or (turn < 2 and draws.generic)
        return f"/{turn if distinct else draws.pick(f'{variable.name} {turn}', 3)}"

    # Bernstein's example: the parity of two fair coins is independent of each, but not of both.
    parity = (
        layer.detached and not draws.generic and draws.seed % 6 == 5 and len(instance.outcomes) == 4
    )
    shares = [1] if parity else shares
    for place, (weight, point) in enumerate(Point(instance).outcomes):
        for split, share in enumerate(shares):
            turn = split if layer.detached else place * splits + split
            turn = place.bit_count() % 2 if parity else turn
            solver = Solver(instance, point.moved, partial(occasion, turn))
            values = solver.satisfy(layer.variables, layer.pointwise)
            if values is None:
                raise Unknown("no values satisfy the statements in every outcome")
            old = instance.outcomes[place][1]
            outcomes.append((weight * fmpq(share, sum(shares)), old | values))
    return outcomes


def _splits(instance: Instance, layer: Layer) -> int:
    draws, (_, earlier) = instance.draws, instance.outcomes[0]
    if earlier and any(map(is_equation, layer.pointwise)):
        return 1  # as `y = X b + u` does, the equations may leave no choice
    if len(instance.outcomes) > 2 and not layer.detached:
        return 1 + draws.seed % 2
    if not draws.generic:
        return (3, 1, 2, 4, 3, 2)[draws.seed % 6]
    return 4 if len(layer.variables) > 1 and draws.spread > 2 else 2 + draws.seed % 2


@dataclass
class _Moments:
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
            len(self.owners) > _MOST_COORDINATES
            or (self.copies - 1) * len(self.places) > _MOST_SPREADS
        ):
            raise Unknown("there are too many random entries")

    def _values(self, cells: Sequence[Scalar]) -> Values:
        rest = iter(cells)
        return {
            variable: matrices.like(model, list(islice(rest, len(matrices.entries(model)))))
            for variable, model in self.models.items()
        }

    def _joined(self, laws: Sequence[Sequence[tuple[fmpq, Sequence[Scalar]]]]) -> Outcomes:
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

    def _law(
        self, means: list[Scalar], variance: Square, copy: int
    ) -> list[tuple[fmpq, list[Scalar]]]:
        """One with these two moments, or none if the variance is not semidefinite."""
        factors = [matrices.ldl(part) for part in self._mixture(variance)]
        return [
            (weight / len(factors), cells)
            for factor in filter(None, factors if all(factors) else [])
            for weight, cells in self._shaped(means, *factor, copy)
        ]

    def _mixture(self, variance: Square) -> list[Square]:
        """At times two variances, one covariance up and down: normal margins, but no joint law."""
        normal = [k for k, owner in enumerate(self.owners) if owner in self.plan.normal]
        wanted = not self.draws.generic and self.draws.pick(self.label + "/mixture", 2)
        if not (wanted and self.plan.margins and len(normal) > 1):
            return [variance]
        i, j = normal[0], normal[-1]
        parts = [[list(row) for row in variance] for _ in range(2)]
        for part, side in zip(parts, (HALF, -HALF), strict=True):
            part[i][j] = part[j][i] = variance[i][j] + side * min(variance[i][i], variance[j][j])
        return parts

    def _shaped(
        self, means: list[Scalar], columns: Square, variances: list[fmpq], copy: int
    ) -> list[tuple[fmpq, list[Scalar]]]:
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
