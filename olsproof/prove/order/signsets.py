"""The signs that a number may have, as a set of three bits, and their arithmetic."""

from fractions import Fraction

NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7


def of_number(number: Fraction) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number else ZERO


def negated(signs: int) -> int:
    return signs & ZERO | (POSITIVE if signs & NEGATIVE else 0) | (signs & POSITIVE) // POSITIVE


def times(left: int, right: int) -> int:
    signs = (left | right) & ZERO
    return signs | (right if left & POSITIVE else 0) | (negated(right) if left & NEGATIVE else 0)


def plus(left: int, right: int) -> int:
    if ZERO in (left, right):
        return right if left == ZERO else left
    either = (left | right) & NONZERO
    return ANY if either == NONZERO else either | left & right & ZERO


def raised(signs: int, power: int) -> int:
    if power < 0:
        signs &= NONZERO
    return signs if power % 2 else signs & ZERO | (POSITIVE if signs & NONZERO else 0)


def is_one_sided(signs: int) -> bool:
    return signs & NONZERO != NONZERO


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed
