"""Polynomials in noise and in unknowns, and products of their powers.

A continuous random quantity is held as a polynomial in independent noise, so its moments are exact.
An equation evaluated on unknowns shows its coefficients, so it can be solved.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, groupby
from math import comb, prod
from typing import Self

from flint import fmpq

from olsproof.refute import matrices
from olsproof.refute.matrices import Matrix
from olsproof.refute.scalars import (
    HALF,
    UNIT,
    ZERO,
    Extension,
    Scalar,
    Undefined,
    Unknown,
    is_zero,
    power,
    sign,
    total,
)

_MOST_PRODUCTS = 20_000  # of terms, in one multiplication
_HIGHEST_DEGREE = 100
_serials = count()


class Symbol(int):
    """An unknown. Symbols sort in the order in which they were made."""

    def __new__(cls, *_: object) -> Self:
        return super().__new__(cls, next(_serials))

    @property
    def alone(self) -> Polynomial:
        return Polynomial({(self,): UNIT})


class Noise(Symbol):
    """A random number of mean 0, independent of all other noise: normal, unless it has `points`."""

    def __init__(self, variance: fmpq, points: Sequence[tuple[fmpq, fmpq]] = ()) -> None:
        self.variance = variance
        self.points = points  # probabilities and values

    def moment(self, order: int) -> Scalar:
        if order <= 2:
            return self.variance if order == 2 else ZERO
        if self.points:
            return total(probability * value**order for probability, value in self.points)
        return ZERO if order % 2 else self.variance ** (order // 2) * prod(range(1, order, 2))


class Deviation(Symbol):
    """A random number of mean 0 whose covariances are unknowns, yet to be solved for."""

    def __init__(self) -> None:
        self.covariances: dict[Symbol, Symbol] = {}


Monomial = tuple[Symbol, ...]  # sorted, with repeats


class Polynomial(Extension):
    """Never constant: `polynomial` gives a plain number for that."""

    __slots__ = ("terms",)
    level = 1_000_000  # above every dual number

    def __init__(self, terms: dict[Monomial, Scalar]) -> None:
        self.terms = terms

    def plus(self, other: Scalar) -> Scalar:
        if not isinstance(other, Polynomial) and other == 0:
            return self
        terms = self.terms.copy()
        for monomial, coefficient in terms_of(other).items():
            if monomial in terms:
                coefficient = terms.pop(monomial) + coefficient
                if coefficient == 0:
                    continue
            terms[monomial] = coefficient
        return Polynomial(terms) if any(terms) else terms.get((), ZERO)

    def times(self, other: Scalar) -> Scalar:
        if not isinstance(other, Polynomial):
            return ZERO if other == 0 else Polynomial({m: c * other for m, c in self.terms.items()})
        if len(self.terms) * len(other.terms) > _MOST_PRODUCTS or self.degree > _HIGHEST_DEGREE:
            raise Unknown("a polynomial in the random quantities is too large")
        return polynomial(
            (tuple(sorted(m + n)), a * b)
            for m, a in self.terms.items()
            for n, b in other.terms.items()
        )

    def power(self, exponent: fmpq) -> Scalar:
        if exponent.q == 1 and exponent > 0:
            degree = int(exponent.p) * self.degree
            if exponent > 2 and comb(min(degree, 99) + len(self.symbols), min(degree, 99)) > 10**5:
                raise Unknown("a polynomial in the random quantities is too large")
            return prod([self] * min(int(exponent.p) - 1, _HIGHEST_DEGREE + 2), start=self)
        # Other noise hits 0 with positive probability, and unknowns may.
        if not self.is_gaussian:
            raise Unknown("a random quantity stands in a divisor or under a root")
        if exponent.q != 1 and self.sign() < 0:
            raise Undefined("a root is taken of a negative number")
        scale = self.terms[max(self.terms)]
        if not isinstance(scale, fmpq):
            return Powers(UNIT, [(self, exponent)])
        return Powers(power(abs(scale), exponent), [(self.times(1 / abs(scale)), exponent)])

    def sign(self) -> int:
        """Almost surely: a semidefinite quadratic in normal noise is 0 with probability 0."""
        if self.is_gaussian and self.degree == 2:
            form = self.form([*self.symbols, None])
            signs = [sign(minor) for minor in matrices.minor_sums(form)]
            for side in (1, -1):
                if signs[0] and all(s * side**k >= 0 for k, s in enumerate(signs, 1)):
                    return side
        raise Unknown("the sign of a random quantity is not settled")

    @property
    def bulk(self) -> int:
        return len(self.terms)

    @property
    def degree(self) -> int:
        return max(map(len, self.terms))

    @property
    def symbols(self) -> list[Symbol]:
        return sorted({symbol for monomial in self.terms for symbol in monomial})

    @property
    def is_gaussian(self) -> bool:
        return all(isinstance(symbol, Noise) and not symbol.points for symbol in self.symbols)

    def form(self, symbols: Sequence[Symbol | None]) -> Matrix:
        """The symmetric matrix of a quadratic in these symbols. None stands for the constant 1."""
        cells = [
            self.terms.get(tuple(sorted(s for s in (a, b) if s is not None)), ZERO)
            * (UNIT if a is b else HALF)
            for a in symbols
            for b in symbols
        ]
        return matrices.matrix(len(symbols), len(symbols), cells)


class Powers(Extension):
    """`top` times negative or fractional powers of polynomials in normal noise, as in a t ratio."""

    __slots__ = ("factors", "top")
    level = Polynomial.level + 1

    def __init__(self, top: Scalar, factors: list[tuple[Polynomial, fmpq]]) -> None:
        self.top, self.factors = top, factors

    @property
    def bulk(self) -> int:
        return sum(part.bulk for part in polynomials_in(self))

    def exponent(self, base: Polynomial) -> fmpq:
        return next((e for own, e in self.factors if own.terms == base.terms), ZERO)

    def bases(self, other: Powers) -> list[Polynomial]:
        fresh = [base for base, _ in other.factors if not self.exponent(base)]
        return [base for base, _ in self.factors] + fresh

    def plus(self, other: Scalar) -> Scalar:
        if other == 0:
            return self
        other = other if isinstance(other, Powers) else Powers(other, [])
        left, right, common = self.top, other.top, []
        for base in self.bases(other):
            mine, theirs = self.exponent(base), other.exponent(base)
            if (mine - theirs).q != 1:
                raise Unknown("roots of random quantities are added")
            least = min(mine, theirs)
            left, right = left * power(base, mine - least), right * power(base, theirs - least)
            common.append((base, least))
        return _powers(left + right, common)

    def times(self, other: Scalar) -> Scalar:
        other = other if isinstance(other, Powers) else Powers(other, [])
        return _powers(self.top * other.top, _merged(self, other))

    def power(self, exponent: fmpq) -> Scalar:
        if exponent.q != 1 and any(base.sign() < 0 for base, _ in self.factors):
            raise Unknown("a root is taken of a ratio of negative quantities")
        raised = Powers(UNIT, [(base, own * exponent) for base, own in self.factors])
        top = power(self.top, exponent)
        if exponent < 0 and isinstance(top, Powers):
            # Left as factors, the old divisors can cancel in the product that follows.
            factors = _merged(top, raised)
            return Powers(top.top, factors) if len(factors) > 1 else _powers(top.top, factors)
        return raised * top

    def sign(self) -> int:
        return prod(
            (base.sign() ** abs(int(e.p)) for base, e in self.factors), start=sign(self.top)
        )


def _merged(left: Powers, right: Powers) -> list[tuple[Polynomial, fmpq]]:
    factors = ((base, left.exponent(base) + right.exponent(base)) for base in left.bases(right))
    return [(base, exponent) for base, exponent in factors if exponent]


def _powers(top: Scalar, factors: list[tuple[Polynomial, fmpq]]) -> Scalar:
    kept = []
    for base, exponent in factors:
        if exponent.q == 1 and exponent >= 0:
            top = top * power(base, exponent)
        else:
            kept.append((base, exponent))
    return Powers(top, kept) if kept and not is_zero(top) else top


def polynomial(terms: Iterable[tuple[Monomial, Scalar]]) -> Scalar:
    sums: dict[Monomial, Scalar] = {}
    for monomial, coefficient in terms:
        sums[monomial] = sums[monomial] + coefficient if monomial in sums else coefficient
    kept = {monomial: c for monomial, c in sums.items() if not is_zero(c)}
    return Polynomial(kept) if any(kept) else kept.get((), ZERO)


def terms_of(number: Scalar) -> dict[Monomial, Scalar]:
    if isinstance(number, Powers):
        raise Unknown("a ratio or root of continuous random quantities has no exact moments here")
    return number.terms if isinstance(number, Polynomial) else {(): number}


def polynomials_in(number: Scalar) -> list[Polynomial]:
    if isinstance(number, Powers):
        return polynomials_in(number.top) + [base for base, _ in number.factors]
    return [number] if isinstance(number, Polynomial) else []


def symbols_in(numbers: Iterable[Scalar]) -> list[Symbol]:
    parts = (part for number in numbers for part in polynomials_in(number))
    return sorted({symbol for part in parts for monomial in part.terms for symbol in monomial})


def with_coefficients(function: Callable[[Scalar], Scalar], number: Scalar) -> Scalar:
    return polynomial((monomial, function(c)) for monomial, c in terms_of(number).items())


def substituted(number: Scalar, values: Mapping[Symbol, Scalar]) -> Scalar:
    if isinstance(number, Powers):
        factors = (power(substituted(base, values), e) for base, e in number.factors)
        return prod(factors, start=substituted(number.top, values))
    if not isinstance(number, Polynomial):
        return number
    return total(
        prod((values.get(s, s.alone) for s in monomial), start=coefficient)
        for monomial, coefficient in number.terms.items()
    )


def mean(number: Scalar) -> Scalar:
    """The expectation over the noise. Unknowns stay."""
    terms = []
    for monomial, coefficient in terms_of(number).items():
        kept, moment = monomial_mean(monomial)
        if moment:
            terms.append((kept, coefficient * moment))
    return polynomial(terms)


def monomial_mean(monomial: Monomial) -> tuple[Monomial, fmpq]:
    moment, kept, deviations = UNIT, [], []
    for symbol, run in groupby(monomial):
        repeats = list(run)
        if isinstance(symbol, Deviation):
            deviations += repeats
        elif isinstance(symbol, Noise):
            moment *= symbol.moment(len(repeats))
            if not moment:
                return (), ZERO
        else:
            kept += repeats
    match deviations:
        case []:
            return tuple(kept), moment
        case [_]:
            return (), ZERO
        case [Deviation() as first, second]:
            return tuple(sorted([*kept, first.covariances[second]])), moment
    raise Unknown("a moment above the second is assumed")
