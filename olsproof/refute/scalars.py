"""Exact numbers: rationals, surds, rigorous balls, and dual numbers for derivatives."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from flint import arb, fmpq

# An `fmpq`, an `arb` or an `Extension`. They mix freely under + - * /.
Scalar: TypeAlias = Any

ZERO, UNIT, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
PRECISION = 256  # bits of a ball's midpoint
MOST_BITS = 100_000  # of a rational
_TIGHT = fmpq(1, 2**100)


class Undefined(Exception):
    """The formula does not exist on this instance. The message says which part."""


class Unknown(Exception):
    """The value is out of reach, so nothing may be concluded. The message says why."""


class Close(Unknown):
    """A tight ball holds 0: as good as equal, but not for certain."""


class Extension:
    """A kind of number whose parts are numbers of lower `level`."""

    __slots__ = ()
    level: int

    @property
    def bulk(self) -> int:
        """How many terms it has, if it holds symbols."""
        return 0

    def plus(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def times(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def power(self, exponent: fmpq) -> Scalar:
        raise NotImplementedError

    def sign(self) -> int:
        raise NotImplementedError

    def __add__(self, other: Scalar) -> Scalar:
        return other.plus(self) if getattr(other, "level", 0) > self.level else self.plus(other)

    def __mul__(self, other: Scalar) -> Scalar:
        return other.times(self) if getattr(other, "level", 0) > self.level else self.times(other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Scalar:
        return self.times(-UNIT)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __truediv__(self, other: Scalar) -> Scalar:
        return self * reciprocal(other)

    def __rtruediv__(self, other: Scalar) -> Scalar:
        return reciprocal(self) * other


class Surd(Extension):
    """`factor * sqrt(square)`, irrational. Unlike a ball, it can be exactly equal to another."""

    __slots__ = ("factor", "square")
    level = 1

    def __init__(self, factor: fmpq, square: fmpq) -> None:
        self.factor, self.square = factor, square

    def plus(self, other: Scalar) -> Scalar:
        if isinstance(other, Surd):
            ratio = _root(other.square / self.square)
            if isinstance(ratio, fmpq):
                return Surd(UNIT, self.square) * (self.factor + other.factor * ratio)
        return self if other == 0 else ball(self) + ball(other)

    def times(self, other: Scalar) -> Scalar:
        if isinstance(other, Surd):
            return _root(self.square * other.square) * (self.factor * other.factor)
        if isinstance(other, arb):
            return ball(self) * other
        return Surd(self.factor * other, self.square) if other else ZERO

    def power(self, exponent: fmpq) -> Scalar:
        if exponent.q != 1:
            return power(ball(self), exponent)
        return power(self.factor, exponent) * power(self.square, exponent / 2)

    def sign(self) -> int:
        return sign(self.factor)


class Dual(Extension):
    """`value + slope * d`, where d squared is 0. A derivative inside another has a higher level."""

    __slots__ = ("level", "slope", "value")

    def __init__(self, value: Scalar, slope: Scalar, level: int) -> None:
        self.value, self.slope, self.level = value, slope, level

    def plus(self, other: Scalar) -> Scalar:
        if getattr(other, "level", 0) == self.level:
            return Dual(self.value + other.value, self.slope + other.slope, self.level)
        return Dual(self.value + other, self.slope, self.level)

    def times(self, other: Scalar) -> Scalar:
        if getattr(other, "level", 0) == self.level:
            slope = self.value * other.slope + self.slope * other.value
            return Dual(self.value * other.value, slope, self.level)
        return Dual(self.value * other, self.slope * other, self.level)

    def power(self, exponent: fmpq) -> Scalar:
        if exponent.q != 1 and sign(self.value) == 0:
            raise Undefined("a root has no derivative at 0")
        slope = exponent * power(self.value, exponent - 1) * self.slope
        return Dual(power(self.value, exponent), slope, self.level)

    def sign(self) -> int:
        return sign(self.value)


def ball(number: Scalar) -> arb:
    if isinstance(number, Surd):
        return arb(number.square).sqrt() * number.factor
    if isinstance(number, Extension):
        raise Unknown("a function of a continuous random quantity has no exact value here")
    return arb(number)


def sign(number: Scalar) -> int:
    if isinstance(number, Extension):
        return number.sign()
    if number > 0:
        return 1
    if number < 0:
        return -1
    if number == 0:
        return 0
    tight = number.rad() < _TIGHT
    raise (Close if tight else Unknown)("an irrational value could not be told from 0")


def is_zero(number: Scalar) -> bool:
    """Exactly. For a ball, `!= 0` would ask something else: that 0 lies outside it."""
    return bool(number == 0)


def total(numbers: Iterable[Scalar]) -> Scalar:
    return sum(numbers, ZERO)


def reciprocal(number: Scalar) -> Scalar:
    return power(fmpq(number) if isinstance(number, int) else number, -UNIT)


def power(base: Scalar, exponent: fmpq) -> Scalar:
    if exponent == 0:
        return UNIT
    if exponent == 1:
        return base
    if exponent.height_bits() > 20:
        raise Unknown("an exponent is too large")
    if isinstance(base, Extension):
        return base.power(exponent)
    if exponent < 0 and sign(base) == 0:
        raise Undefined("a divisor is 0")
    if exponent.q != 1 and sign(base) < 0:
        raise Undefined("a root is taken of a negative number")
    if isinstance(base, arb):
        return base**exponent.p if exponent.q == 1 else base ** arb(exponent)
    if base.height_bits() * abs(exponent.p) > MOST_BITS:
        raise Unknown("a power is too large")
    if exponent.q == 1:
        return base**exponent.p
    if exponent.q == 2 or base == 0:
        return _root(base**exponent.p)
    return arb(base) ** arb(exponent)


def _root(square: fmpq) -> Scalar:
    return square.sqrt() if (square.p * square.q).is_square() else Surd(UNIT, square)


def modulus(number: Scalar) -> Scalar:
    if isinstance(number, Extension):
        return power(number * number, HALF)
    return abs(number)


def exp(number: Scalar) -> Scalar:
    if isinstance(number, Dual):
        value = exp(number.value)
        return Dual(value, value * number.slope, number.level)
    return UNIT if number == 0 else ball(number).exp()


def log(number: Scalar) -> Scalar:
    if isinstance(number, Dual):
        return Dual(log(number.value), number.slope * reciprocal(number.value), number.level)
    if sign(number) <= 0:
        raise Undefined("a logarithm is taken of a number that is not positive")
    return ZERO if number == 1 else ball(number).log()


def integer(number: Scalar) -> int:
    if not isinstance(number, fmpq):
        raise Unknown("a subscript is not a plain number")
    if number.q != 1:
        raise Undefined("a subscript is not an integer")
    return int(number.p)
