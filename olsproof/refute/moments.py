"""Exact means and covariances, conditional ones too."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from flint import arb, fmpq

from olsproof.language.nodes import Node
from olsproof.language.probability import Expectation, Moment
from olsproof.refute import matrices
from olsproof.refute.derivatives import is_varying
from olsproof.refute.forms import mean_of
from olsproof.refute.instance import realising
from olsproof.refute.matrices import Matrix, Value, add, entries, mapped, multiply
from olsproof.refute.polynomials import (
    Noise,
    Polynomial,
    Powers,
    Symbol,
    monomial_mean,
    polynomial,
    symbols_in,
    terms_of,
)
from olsproof.refute.scalars import ZERO, Dual, Scalar, Surd, Unknown, total

if TYPE_CHECKING:
    from olsproof.refute.evaluation import Indices, Point

Event = list[tuple[fmpq, "Point"]]  # outcomes with their probabilities within it
Weighted = Sequence[tuple[fmpq, Value]]


def moment(node: Moment, point: Point, at: Indices) -> Value:
    if point.depth:
        _check_moves(node, point)
    given = [condition for condition in node.given if condition.random] if node.random else []
    event = point.outcomes
    if given:
        own = event[point.outcome or 0][1]
        forms = [c for condition in given for c in entries(own.value(condition, at))]
        if symbols_in(forms):
            return _given_noise(node, point, at, forms)
        event = next(e for e in events(given, point, at) if any(p is own for _, p in e))
        if point is own is not event[0][1]:
            return event[0][1].value(node, at)  # the same all over the event
    operands = [[(weight, p.value(x, at)) for weight, p in event] for x in node.operands]
    return _of_operands(node, operands)


def _of_operands(node: Moment, operands: Sequence[Weighted]) -> Value:
    if isinstance(node, Expectation):
        return expectation(operands[0])
    return covariance(operands[0], operands[-1])


def _check_moves(node: Moment, point: Point) -> None:
    sources = [source for arg in node.args for source in arg.sources]
    for variable, value in point.all_moves().items():
        if sources and variable in node.variables:
            cells = entries(value)
            if variable.random or any(isinstance(s, Noise) for s in symbols_in(cells)):
                raise Unknown("a moment is taken of a quantity that is held at a random value")
            if variable in point.instance.parameters and any(map(is_varying, cells)):
                raise Unknown(
                    f"a moment is differentiated in ${variable.name}$, which moves its law"
                )


def fingerprint(number: Scalar) -> Hashable:
    """Equal just for equal numbers, or for the same function of the noise."""
    if isinstance(number, Surd):
        return "surd", number.factor * abs(number.factor) * number.square
    if isinstance(number, Polynomial):
        return frozenset((monomial, fingerprint(c)) for monomial, c in number.terms.items())
    if isinstance(number, Powers):
        return fingerprint(number.top), *((fingerprint(b), e) for b, e in number.factors)
    if isinstance(number, arb | Dual):
        raise Unknown("irrational values of a random quantity could not be told apart")
    return number.p, number.q


def events(given: Sequence[Node], point: Point, at: Indices) -> list[Event]:
    """The outcomes, grouped by the values of the conditions."""
    groups: dict[Hashable, Event] = {}
    for weight, outcome in point.outcomes:
        cells = [cell for condition in given for cell in entries(outcome.value(condition, at))]
        if symbols_in(cells):
            raise Unknown("a condition is continuous")
        groups.setdefault(tuple(map(fingerprint, cells)), []).append((weight, outcome))
    totals = [(total(weight for weight, _ in group), group) for group in groups.values()]
    return [[(weight / whole, outcome) for weight, outcome in group] for whole, group in totals]


def expectation(values: Weighted) -> Value:
    means = ((w, mapped(mean_of, v) if symbols_in(entries(v)) else v) for w, v in values)
    return reduce(add, (multiply(value, weight) for weight, value in means))


def covariance(left: Weighted, right: Weighted) -> Matrix:
    centres = expectation(left), expectation(right)
    if any(isinstance(cell, Powers) for _, value in (*left, *right) for cell in entries(value)):
        raw = [(weight, _outer(a, b)) for (weight, a), (_, b) in zip(left, right, strict=True)]
        return matrices.subtract(expectation(raw), _outer(*centres))
    products = (
        multiply(
            _mean_outer(matrices.subtract(a, centres[0]), matrices.subtract(b, centres[1])), weight
        )
        for (weight, a), (_, b) in zip(left, right, strict=True)
    )
    return reduce(add, products)


def _outer(left: Value, right: Value) -> Matrix:
    return multiply(matrices.as_matrix(left), matrices.as_matrix(right).transpose())


def _mean_outer(left: Value, right: Value) -> Matrix:
    """The mean of `left` times the transpose of `right`, from the moments of their monomials."""
    if not symbols_in(entries(left) + entries(right)):
        return _outer(left, right)
    bases, coefficients = [], []
    for side in (left, right):
        rows = [terms_of(cell) for cell in entries(side)]
        basis = list({monomial: None for row in rows for monomial in row})
        bases.append(basis)
        coefficients.append(matrices.from_rows([[row.get(m, ZERO) for m in basis] for row in rows]))
    if len(bases[0]) * len(bases[1]) > 30_000:
        raise Unknown("a polynomial in the random quantities is too large")
    means = ([monomial_mean(tuple(sorted(m + n))) for n in bases[1]] for m in bases[0])
    gram = [[polynomial([term]) if term[0] else term[1] for term in row] for row in means]
    return multiply(
        multiply(coefficients[0], matrices.from_rows(gram)), coefficients[1].transpose()
    )


def _given_noise(node: Moment, point: Point, at: Indices, forms: list[Scalar]) -> Value:
    """Given affine forms of normal noise: keep its projection on them, and draw the rest anew."""
    outcomes = point.outcomes
    seen = {
        tuple(fingerprint(c) for condition in node.given for c in entries(p.value(condition, at)))
        for _, p in outcomes
    }
    parts = [form for form in forms if isinstance(form, Polynomial | Powers)]
    affine = all(isinstance(f, Polynomial) and f.is_gaussian and f.degree == 1 for f in parts)
    noise = [symbol for symbol in symbols_in(parts) if isinstance(symbol, Noise)]
    if len(seen) > 1 or not affine:
        raise Unknown("a condition is neither finite nor normal")
    slopes = matrices.from_rows([[terms_of(f).get((z,), ZERO) for f in parts] for z in noise])
    if isinstance(slopes, matrices.Grid):
        raise Unknown("a condition has irrational weights")
    kept = matrices.pivots(slopes)
    slopes = matrices.from_rows([[row[k] for k in kept] for row in slopes.tolist()])
    spread = matrices.diagonal([z.variance for z in noise]) * slopes
    projection = spread * (slopes.transpose() * spread).inv() * slopes.transpose()
    fresh = [Noise(z.variance) for z in noise]
    known = {z: Symbol() for z in noise}  # held fixed while the mean is taken
    gaps = [known[z].alone - new.alone for z, new in zip(noise, fresh, strict=True)]
    shifts = multiply(projection, matrices.matrix(len(gaps), 1, gaps)).entries()
    redraw = realising({z: new.alone + s for z, new, s in zip(noise, fresh, shifts, strict=True)})
    operands = [[(w, redraw(p.value(x, at))) for w, p in outcomes] for x in node.operands]
    value = _of_operands(node, operands)
    return realising({held: point.noise.get(z, z.alone) for z, held in known.items()})(value)
