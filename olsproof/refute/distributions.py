"""Build a joint law, layer by layer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count, islice, tee

from flint import fmpq

from olsproof.language.nodes import Variable
from olsproof.language.probability import ChiSquared, Law, StudentT
from olsproof.refute import matrices
from olsproof.refute.equations import Solver, is_equation
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import MOST_OUTCOMES, Instance, Outcomes
from olsproof.refute.layers import Layer, Plan
from olsproof.refute.polynomials import Noise
from olsproof.refute.scalars import HALF, UNIT, Scalar, Unknown, integer, power, total
from olsproof.refute.shaping import MOST_COORDINATES, Shaper


def with_distribution(instance: Instance, plan: Plan) -> Instance:
    for layer in plan.layers:
        if any(variable in plan.sampling for variable in layer.variables):
            instance = _with_sampling_laws(instance, layer, plan)
            layer = replace(layer, variables=[v for v in layer.variables if v not in plan.sampling])
        if not layer.variables:
            continue
        noisy = instance.noise and not layer.pointwise and layer is not plan.layers[-1]
        if layer.moments or noisy or any(v in plan.separate for v in layer.variables):
            outcomes = Shaper(instance, layer, plan).outcomes()
        else:
            outcomes = _drawn(instance, layer)
        if len(outcomes) > MOST_OUTCOMES:
            raise Unknown("the distribution has too many outcomes")
        instance = replace(instance, outcomes=outcomes)
    return instance


def _with_sampling_laws(instance: Instance, layer: Layer, plan: Plan) -> Instance:
    def chi_squared(freedom: int, supply: Iterator[Noise]) -> Scalar:
        if not 0 < freedom <= MOST_COORDINATES:
            raise Unknown("the degrees of freedom are out of range")
        return total(power(z.alone, fmpq(2)) for z in islice(supply, freedom))

    def draw(law: Law, supply: Iterator[Noise]) -> Scalar:
        freedoms = [integer(Point(instance).value(arg, {})) for arg in law.args]
        if isinstance(law, ChiSquared):
            return chi_squared(freedoms[0], supply)
        means = [chi_squared(freedom, supply) * fmpq(1, freedom) for freedom in freedoms]
        if isinstance(law, StudentT):
            return next(supply).alone * power(means[0], -HALF)
        return means[0] / means[1]

    values = {}
    supply = (Noise(UNIT) for _ in count())
    # At times every variable starts from the same noise, so that they depend on one another.
    again = not instance.draws.generic and instance.draws.pick("same noise", 2)
    supplies = tee(supply, len(layer.variables)) if again else [supply] * len(layer.variables)
    for variable, own in zip(layer.variables, supplies, strict=True):
        if variable in plan.sampling:
            law, model = plan.sampling[variable], instance.value(variable)
            if law.indices:
                raise Unknown("the degrees of freedom depend on an index")
            values[variable] = matrices.like(
                model, [draw(law, own) for _ in matrices.entries(model)]
            )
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
