"""An instance: values for the sizes and fixed quantities, and a law for the random ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import product
from math import prod

from flint import fmpq

from olsproof.language.nodes import Variable
from olsproof.language.shapes import Shape, Size
from olsproof.refute import recipes
from olsproof.refute.draws import Draws
from olsproof.refute.matrices import Value, entries, mapped
from olsproof.refute.polynomials import Noise, Symbol, substituted, symbols_in
from olsproof.refute.scalars import UNIT, Scalar, Undefined, Unknown

Values = dict[Variable, Value]
Outcomes = Sequence[tuple[fmpq, Values]]  # with their probabilities

MOST_OUTCOMES = 300
_MOST_ENTRIES = 40_000


@dataclass(frozen=True, eq=False)
class Instance:
    """Within an outcome a random variable may still be a polynomial in noise.

    A fixed variable that no statement restricts is drawn when it is first asked for.
    """

    sizes: Mapping[Variable, int]
    draws: Draws
    fixed: Values = field(default_factory=dict)
    outcomes: Outcomes = ((UNIT, {}),)
    parameters: tuple[Variable, ...] = ()  # fixed variables on which the assumed laws depend

    def size(self, size: Size) -> int:
        value = size.at(self.sizes)
        if value < 1:
            raise Undefined(f"the size ${size}$ is not positive")
        if value > _MOST_ENTRIES:
            raise Unknown("a size is too large")
        return value

    def dimensions(self, shape: Shape) -> tuple[int, int]:
        height, width = self.size(shape.rows), self.size(shape.columns)
        if height * width > _MOST_ENTRIES:
            raise Unknown("a matrix is too large")
        return height, width

    def value(self, variable: Variable) -> Value:
        if variable in self.fixed:
            return self.fixed[variable]
        if variable in self.sizes:
            return fmpq(self.sizes[variable])
        return next(self.proposals(variable))

    def proposals(self, variable: Variable, occasion: str = "") -> recipes.Proposals:
        ranks = list(self.sizes.values())
        return recipes.proposals(
            variable, self.dimensions(variable.shape), ranks, self.draws, occasion
        )

    @cached_property
    def noise(self) -> list[Noise]:
        cells = (c for _, values in self.outcomes for v in values.values() for c in entries(v))
        return [symbol for symbol in symbols_in(cells) if isinstance(symbol, Noise)]

    @cached_property
    def finite_noise(self) -> list[Noise]:
        return [symbol for symbol in self.noise if symbol.points]

    def expanded(self) -> Instance:
        """The same instance, with every value of the finite noise as an outcome of its own."""
        noise = self.finite_noise
        if prod((len(symbol.points) for symbol in noise), start=len(self.outcomes)) > MOST_OUTCOMES:
            raise Unknown("the distribution has too many outcomes")
        outcomes = []
        for weight, values in self.outcomes:
            own = symbols_in(cell for value in values.values() for cell in entries(value))
            used = [symbol for symbol in noise if symbol in own]
            for points in product(*(symbol.points for symbol in used)):
                realise = realising({s: x for s, (_, x) in zip(used, points, strict=True)})
                probability = prod((p for p, _ in points), start=weight)
                outcomes.append((probability, {v: realise(x) for v, x in values.items()}))
        return replace(self, outcomes=outcomes)


def realising(noise: Mapping[Symbol, Scalar]) -> Callable[[Value], Value]:
    return partial(mapped, partial(substituted, values=noise))
