"""Linear and quadratic forms in normal noise: when they are chi-squared, and when independent."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from flint import arb, fmpq

from olsproof.language.relations import Sign
from olsproof.refute import matrices
from olsproof.refute.comparison import Truth, compare
from olsproof.refute.matrices import multiply
from olsproof.refute.polynomials import (
    Monomial,
    Noise,
    Polynomial,
    Powers,
    Symbol,
    mean,
    polynomials_in,
    symbols_in,
)
from olsproof.refute.scalars import UNIT, ZERO, Scalar, Undefined, Unknown, power, sign

Cells = Sequence[Scalar]


class Ratio(NamedTuple):
    """`top * bottom ** exponent`, up to its sign if a linear divisor had to be squared."""

    top: Scalar
    bottom: Polynomial
    exponent: fmpq
    scale: Scalar
    freedom: Scalar
    premises: Truth  # that `bottom` is `scale` times a chi-squared, and independent of `top`


def as_ratio(number: Powers) -> Ratio:
    (bottom, exponent), *others = number.factors
    if bottom.degree == 1:
        bottom, exponent = bottom * bottom, exponent / 2
    if others or bottom.degree != 2:
        raise Unknown("a ratio of random quantities is not one of quadratic forms")
    form = _weighted_form(bottom)
    if sign(matrices.trace(form)) <= 0:
        raise Unknown("a random divisor is not positive")
    scale = matrices.trace(multiply(form, form)) / matrices.trace(form)
    freedom = matrices.trace(form) / scale
    premises = min(is_chi_squared(bottom, scale, freedom), separation([number.top], [bottom]))
    return Ratio(number.top, bottom, exponent, scale, freedom, premises)


def mean_of(number: Scalar) -> Scalar:
    if not isinstance(number, Powers):
        return mean(number)
    top, _, exponent, scale, freedom, premises = as_ratio(number)
    if premises is not Truth.TRUE or not isinstance(freedom, fmpq):
        raise Unknown("a ratio or root of continuous random quantities has no exact moments here")
    start, end = freedom / 2, freedom / 2 + exponent
    if end <= 0:
        raise Undefined("a moment is infinite")
    if exponent.q == 1:
        gamma: Scalar = 1 / prod((end + k for k in range(int(-exponent.p))), start=UNIT)
    else:
        gamma = arb.gamma_fmpq(end) / arb.gamma_fmpq(start)
    return mean(top) * power(2 * scale, exponent) * gamma


def is_normal(cell: Scalar) -> bool:
    if isinstance(cell, Polynomial):
        return cell.degree == 1 and cell.is_gaussian
    return not isinstance(cell, Powers)


def _weighted_form(quadratic: Polynomial) -> matrices.Matrix:
    """Its eigenvalues are the weights of the squared standard normals that make up the form."""
    noise = [symbol for symbol in quadratic.symbols if isinstance(symbol, Noise)]
    return multiply(quadratic.form(noise), matrices.diagonal([z.variance for z in noise]))


def is_chi_squared(number: Scalar, scale: Scalar, freedom: Scalar) -> Truth:
    """Whether it is `scale` times a chi-squared. The law of a quadratic fixes its weights."""
    if is_normal(number):
        return Truth.FALSE
    if not isinstance(number, Polynomial) or number.degree > 2 or not number.is_gaussian:
        return Truth.UNKNOWN
    form = _weighted_form(number)
    return min(
        compare(Sign.EQ, multiply(form, form), multiply(form, scale)),
        compare(Sign.EQ, matrices.trace(form), scale * freedom),
        *(compare(Sign.EQ, c, ZERO) for monomial, c in number.terms.items() if len(monomial) < 2),
    )


def separation(left: Cells, right: Cells) -> Truth:
    """Whether the sides move with different noise, or with uncorrelated forms of normal noise."""
    theirs = symbols_in(right)
    shared = [symbol for symbol in symbols_in(left) if symbol in theirs]
    normal = [symbol for symbol in shared if isinstance(symbol, Noise) and not symbol.points]
    if len(normal) < len(shared):
        return Truth.FALSE
    if not normal:
        return Truth.TRUE
    spread = matrices.diagonal([symbol.variance for symbol in normal])
    ours = matrices.multiply(_gradients(left, normal), spread)
    return compare(Sign.PERP, ours.transpose(), _gradients(right, normal).transpose())


def _gradients(cells: Cells, symbols: Sequence[Symbol]) -> matrices.Matrix:
    """Rows that span the gradients of the cells at all points."""
    rows: list[list[Scalar]] = []
    for part in (part for cell in cells for part in polynomials_in(cell)):
        found: dict[Monomial, list[Scalar]] = {}
        for monomial, coefficient in part.terms.items():
            for place, symbol in enumerate(monomial):
                if symbol in symbols:
                    rest = monomial[:place] + monomial[place + 1 :]
                    row = found.setdefault(rest, [ZERO] * len(symbols))
                    row[symbols.index(symbol)] += coefficient
        rows += found.values()
    return matrices.from_rows(rows)
