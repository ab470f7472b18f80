"""The numbers behind a picture: a simulation beside what a step claims, or a formula's curve."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from olsproof.language import probability as pr
from olsproof.language.indexed import Entry
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain, Node, Number, Variable
from olsproof.language.relations import LAWS, Relation, Sign
from olsproof.plot import densities
from olsproof.refute.simulation import Experiment, Floats, Given, NoValue, experiment
from olsproof.verdicts import Binding

MAX_PANELS = 4
CURVE_POINTS = 81
_DENSITIES: dict[type[Node], Callable[..., Floats]] = {
    pr.ChiSquared: densities.chi_squared,
    pr.StudentT: densities.student,
    pr.FisherF: densities.fisher,
}


@dataclass(frozen=True)
class Panel:
    """The draws of one scalar, and whatever the step claims about them."""

    name: str  # LaTeX
    draws: Floats
    mean: float | None = None
    variance: float | None = None
    density: Callable[[Floats], Floats] | None = None


@dataclass(frozen=True)
class Sampling:
    claim: str  # LaTeX
    panels: tuple[Panel, ...]
    values: tuple[Binding, ...]


@dataclass(frozen=True)
class Curve:
    formula: str  # LaTeX
    parameter: str
    points: Floats
    heights: Floats
    values: tuple[Binding, ...]  # those that are the same all along it
    name: str = ""  # LaTeX: what the formula is known to equal


def subject(claim: Relation) -> tuple[Node, Node] | None:
    """The moment or random quantity that a claim is about, and what it says that to be."""
    if claim.sign in LAWS:
        simple = isinstance(claim.rhs, pr.Law) and not isinstance(claim.lhs, pr.Conditional)
        return (claim.lhs, claim.rhs) if simple and not claim.rhs.random else None
    for moment, value in ((claim.lhs, claim.rhs), (claim.rhs, claim.lhs)):
        plain = isinstance(moment, pr.Expectation | pr.Variance) and not moment.given
        if claim.sign is Sign.EQ and plain and not value.random:
            return moment, value
    return None


def sampling(
    claim: Relation, assumptions: tuple[Relation, ...], given: Given, count: int
) -> Sampling:
    about = subject(claim)
    if about is None:
        raise NoValue(
            "it is not about an unconditional mean, variance or law; "
            "for the curve of a formula, add `--vary`"
        )
    topic, said = about
    quantity = topic if isinstance(said, pr.Law) else topic.args[0]
    parameters = said.args if isinstance(said, pr.Law) else (said,)
    trial = experiment([quantity, *parameters], assumptions, given)
    draws, claimed = trial.samples(quantity, count), [trial.value(node) for node in parameters]
    panels = []
    for row, column in islice(np.ndindex(*draws.shape[1:]), MAX_PANELS):
        own = draws[:, row, column]
        if not np.isfinite(own).any():
            raise NoValue(f"${latex(quantity)}$ has no value in any draw")
        panel = Panel(_entry_name(quantity, row, column), own[np.isfinite(own)])
        kind = said if isinstance(said, pr.Law) else topic
        panels.append(_with_claim(panel, kind, claimed, row, column))
    return Sampling(latex(claim), tuple(panels), trial.bindings)


def _entry_name(quantity: Node, row: int, column: int) -> str:
    if quantity.shape.is_scalar:
        return latex(quantity)
    positions = [row] if quantity.shape.is_column else [row, column]
    return latex(Entry(quantity, *(Number(k + 1) for k in positions)))


def _with_claim(
    panel: Panel, kind: Node, claimed: Sequence[Floats], row: int, column: int
) -> Panel:
    if isinstance(kind, pr.Expectation):
        return replace(panel, mean=claimed[0][row, column])
    if isinstance(kind, pr.Variance):
        return replace(panel, variance=claimed[0][row, row])
    if isinstance(kind, pr.TwoMoments):
        mean, variance = claimed[0][row, 0], claimed[1][row, row]
        if isinstance(kind, pr.Normal) and variance > 0:
            return replace(panel, density=partial(densities.normal, mean=mean, variance=variance))
        return replace(panel, mean=mean, variance=variance)
    freedoms = [value[0, 0] for value in claimed]
    if min(freedoms) <= 0:
        raise NoValue("the degrees of freedom are not positive at these sizes")
    return replace(panel, density=lambda x: _DENSITIES[type(kind)](x, *freedoms))


def curve(
    formula: Node,
    assumptions: tuple[Relation, ...],
    given: Given,
    parameter: Variable,
    ends: tuple[float, float],
) -> Curve:
    if not formula.shape.is_scalar or formula.random or isinstance(formula, pr.Law):
        raise NoValue(f"${latex(formula)}$ is not a fixed scalar; choose one with `--formula`")
    points = np.linspace(*ends, CURVE_POINTS).round(12)
    if parameter.domain is Domain.NATURAL:
        points = np.unique(points.round())
    start = experiment([formula, parameter], assumptions, given)
    trials = [_at(start, formula, parameter, point) for point in points]
    heights = np.array([height for height, _ in trials])
    settings = [values for height, values in trials if np.isfinite(height)]
    if not settings:
        raise NoValue(f"${latex(formula)}$ has no value anywhere in that range")
    held = tuple(value for value in settings[0] if all(value in other for other in settings))
    return Curve(latex(formula), parameter.name, points, heights, held)


def _at(
    start: Experiment, formula: Node, parameter: Variable, point: float
) -> tuple[float, tuple[Binding, ...]]:
    try:
        moved = start.moved(parameter, float(point))
        return moved.value(formula)[0, 0], moved.bindings
    except NoValue:
        return np.nan, ()
