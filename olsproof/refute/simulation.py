"""Floating-point values and samples on an instance, for pictures. They never decide a verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np
from flint import ctx, fmpq
from numpy.typing import NDArray

from olsproof.language.algebra import size_node
from olsproof.language.nodes import Index, Node, Number, Variable, merged
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import Size
from olsproof.refute import matrices
from olsproof.refute.counterexamples import exact
from olsproof.refute.draws import Draws
from olsproof.refute.evaluation import Point
from olsproof.refute.groups import Group
from olsproof.refute.instance import Instance, Values
from olsproof.refute.matrices import Value, as_matrix, entries
from olsproof.refute.polynomials import Polynomial, Powers, Symbol
from olsproof.refute.scalars import PRECISION, Scalar, Undefined, Unknown, ball
from olsproof.refute.scope import scope_of
from olsproof.refute.sizes import is_size
from olsproof.verdicts import Binding

Floats = NDArray[np.float64]
Given = Mapping[Variable, Any]  # a number, or nested lists of them


class NoValue(Exception):
    """There is nothing to draw. The message says why."""


@dataclass(frozen=True)
class Experiment:
    """One instance. A free index is taken at 1, unless `at` gives its value."""

    group: Group
    root: Point
    variables: tuple[Variable, ...]
    pinned: Values

    @property
    def bindings(self) -> tuple[Binding, ...]:
        """The sizes and fixed quantities."""
        fixed = (variable for variable in self.variables if not variable.random)
        return tuple(Binding(v.name, exact(self.root.value(v, {}))) for v in fixed)

    def value(self, node: Node, at: Mapping[Index, int] | None = None) -> Floats:
        """A fixed formula as a matrix; a random one in the first outcome."""
        try:
            with ctx.workprec(PRECISION):
                point = self.root.samples[0] if node.random else self.root
                return _floats(point.value(node, _indices(node, at)))
        except (Undefined, Unknown) as error:
            raise NoValue(str(error)) from None

    def curve(self, node: Node, variable: Variable, values: Sequence[float]) -> Floats:
        """The first entry of a formula as one scalar moves, and NaN where it has no value."""
        heights = np.full(len(values), np.nan)
        for place, value in enumerate(values):
            with suppress(NoValue):
                heights[place] = self.moved(variable, value).value(node)[0, 0]
        return heights

    def moved(self, variable: Variable, value: float) -> Experiment:
        """Other quantities stay, unless the statements tie them to this one. Laws follow it."""
        old = self.root.instance
        sizes, pins = dict(old.sizes), dict(self.pinned)
        if is_size(variable):
            sizes[variable] = round(value)
            choices = [pins]
        else:
            pins[variable] = _rational(value)
            choices = [{**old.fixed, **pins}, pins]
        for pinned in choices:
            with ctx.workprec(PRECISION):
                accepted = self.group.find(sizes, replace(old.draws, seed=0), pinned)
            if accepted:
                return replace(self, root=accepted.root, pinned=pins)
        raise NoValue("no instance was found that satisfies the statements")

    def samples(
        self, node: Node, count: int, seed: int = 0, at: Mapping[Index, int] | None = None
    ) -> Floats:
        """Draws of a random formula, of shape (count, rows, columns); NaN where it is undefined.

        With one seed, the draws of different formulas belong together.
        """
        instance, indices = self.root.instance, _indices(node, at)
        outcomes, noise = _realisations(instance, count, seed)
        found = np.full((count, *instance.dimensions(node.shape)), np.nan)
        with ctx.workprec(PRECISION), np.errstate(all="ignore"):
            for k, (_, point) in enumerate(self.root.outcomes):
                rows = np.flatnonzero(outcomes == k)
                try:
                    cells = entries(point.value(node, indices))
                    drawn = {symbol: column[rows] for symbol, column in noise.items()}
                    for place, cell in enumerate(cells):
                        found.reshape(count, -1)[rows, place] = _at_draws(cell, drawn)
                except Undefined:
                    continue
                except Unknown:  # no closed form in the noise, so evaluate draw by draw
                    for row in rows:
                        values = {z: _rational(column[row]) for z, column in noise.items()}
                        with suppress(Undefined, Unknown):
                            found[row] = _floats(
                                self.root.in_outcome(k, values).value(node, indices)
                            )
        return found


def experiment(
    nodes: Sequence[Node],
    assumptions: tuple[Relation, ...],
    given: Given | None = None,
    normal: bool = True,
) -> Experiment:
    """An instance on which the formulas exist, with the `given` sizes and fixed quantities.

    Noise whose law is not assumed is normal, or else skewed with three values.
    """
    given = given or {}
    variables = merged(node.variables for node in (*nodes, *given))
    pinned = {v: _pinned(v, value) for v, value in given.items() if not is_size(v)}
    lengths = [(Size.of(v), round(value)) for v, value in given.items() if is_size(v)]
    for variable, value in pinned.items():
        square = as_matrix(value)
        lengths += zip(variable.shape, (square.nrows(), square.ncols()), strict=True)
    wishes = tuple(Relation(Sign.EQ, size_node(size), Number(k)) for size, k in lengths)
    scope = scope_of(variables, assumptions + wishes)
    reason = "no instance was found that satisfies the statements"
    choices = [*scope.sizer.generic[:3], *scope.sizer.small[-3:]]
    for sizes, style in ((s, style) for style in ("plain", "definite") for s in choices):
        draws = Draws(0, style, "normal" if normal else "three-point", spread=4)
        with ctx.workprec(PRECISION):
            named = dict(zip(scope.sizer.variables, sizes, strict=True))
            accepted = scope.own.find(named, draws, pinned)
        if accepted:
            found = Experiment(scope.own, accepted.root, variables, pinned)
            try:
                for node in nodes:
                    found.value(node)
                return found
            except NoValue as error:
                reason = str(error)
    raise NoValue(reason)


def _indices(node: Node, at: Mapping[Index, int] | None) -> dict[Index, int]:
    return {**dict.fromkeys(node.indices, 1), **(at or {})}


def _rational(number: float) -> fmpq:
    return fmpq(*Fraction(str(number)).as_integer_ratio())


def _pinned(variable: Variable, value: Any) -> Value:
    rows = np.asarray(value, dtype=object)
    rows = rows.reshape(len(rows) if rows.ndim else 1, -1)
    pinned = matrices.from_rows([[_rational(cell) for cell in row] for row in rows])
    return pinned[0, 0] if variable.shape.is_scalar else pinned


def _floats(value: Value) -> Floats:
    return np.array([[float(ball(cell)) for cell in row] for row in as_matrix(value).tolist()])


def _realisations(
    instance: Instance, count: int, seed: int
) -> tuple[NDArray[np.int64], dict[Symbol, Floats]]:
    generator = np.random.default_rng(seed)
    chances = [float(weight) for weight, _ in instance.outcomes]
    noise: dict[Symbol, Floats] = {}
    for z in instance.noise:
        if z.points:
            values = [float(value) for _, value in z.points]
            noise[z] = generator.choice(values, count, p=[float(p) for p, _ in z.points])
        else:
            noise[z] = generator.normal(0, float(z.variance) ** 0.5, count)
    return generator.choice(len(chances), count, p=chances), noise


def _at_draws(number: Scalar, noise: Mapping[Symbol, Floats]) -> Any:
    if isinstance(number, Powers):
        factors = (_at_draws(base, noise) ** float(e) for base, e in number.factors)
        return prod(factors, start=_at_draws(number.top, noise))
    if isinstance(number, Polynomial):
        return sum(
            prod((noise[z] for z in monomial), start=_at_draws(coefficient, noise))
            for monomial, coefficient in number.terms.items()
        )
    return float(ball(number))
